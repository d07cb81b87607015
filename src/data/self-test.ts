/** One thing that must work before any plugin can be loaded or checked. */
export interface SelfTestStep {
  name: 'package' | 'native-module' | 'probe' | 'settings' | 'observer';
  status: 'passed' | 'failed' | 'skipped';
  /** Whole sentences: what was seen, or what is wrong and what to do. */
  detail: string;
}
