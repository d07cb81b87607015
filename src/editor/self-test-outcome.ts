// The notification that ends Run Self-Test.
import type { SelfTestStep } from '../data/report';

interface Outcome {
  level: 'error' | 'warning' | 'info';
  message: string;
}

export function selfTestOutcome(steps: SelfTestStep[], isTrusted: boolean): Outcome {
  const failed = steps.find(({ status }) => status === 'failed');
  if (failed) return { level: 'error', message: `The self-test failed. ${failed.detail}` };
  if (!isTrusted)
    return {
      level: 'warning',
      message:
        'Opvet is installed correctly, but loads no library in Restricted Mode. Your settings were not tried.',
    };
  const limit = steps.find(({ name, status }) => name === 'node' && status === 'skipped');
  return limit
    ? { level: 'warning', message: `The self-test passed, with a limit. ${limit.detail}` }
    : { level: 'info', message: 'The self-test passed: Opvet can load libraries here.' };
}
