// Tries, one at a time, what loading a plugin depends on. It loads no plugin.
import { InputError } from '../../data/input-error';
import type { Job } from '../../data/probe';
import type { SelfTestStep } from '../../data/report';
import { defaultTimeoutSeconds } from '../../data/settings';
import type { LoadSettings } from '../../data/settings';
import { readLedger } from '../../lifecycle/ledger';
import { checkHostSettings } from '../host-settings';
import { sanitizerObstacle } from '../load/editor-obstacles';
import { lastStep } from '../load/listing';
import { NoObserver, withObserver } from '../observe/observer';
import type { Observation } from '../observe/observer';
import { ProbeStartError } from '../probe/child';
import { childEnvironment } from '../probe/environment';
import type { ChosenNode } from '../probe/node/choice';
import type { ProbePool } from '../probe/pool';
import { nativeModuleFault, packageFault, platform } from './installation';
import { nodeStep } from './node-step';

export interface Setup {
  pool: ProbePool;
  node: ChosenNode;
  settings: LoadSettings;
  signal?: AbortSignal;
}

const job: Job = { task: 'self-test', seconds: defaultTimeoutSeconds };

/** Why a probe with these settings does not get through a job. */
async function probeFault(
  { pool, node, signal }: Setup,
  settings: LoadSettings,
  observation?: Observation,
): Promise<string | undefined> {
  const obstacle = node.isEditor && sanitizerObstacle(settings);
  if (obstacle) return `the editor's executable ${obstacle}`;
  const environment = {
    ...childEnvironment(settings, observation ? [observation.preload] : []),
    ...observation?.variables,
  };
  try {
    const outcome = await pool.run(job, { node: node.path, environment, surroundings: [], signal });
    const { doing } = lastStep(outcome);
    return outcome.ending.by === 'finishing' ? undefined : `it ended while ${doing}`;
  } catch (error) {
    if (error instanceof ProbeStartError) return error.why;
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

function hostFault({ settings }: Setup): string | undefined {
  try {
    checkHostSettings(settings);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** Names the one folder or variable that stops the probe, if one alone does. */
async function settingsFault(setup: Setup): Promise<string | undefined> {
  const { searchPaths = [], environment = {} } = setup.settings;
  const suspects: [description: string, alone: LoadSettings][] = [
    ...searchPaths.map((folder): [string, LoadSettings] => [
      `the search path ${folder}, which may hold another copy of a system library`,
      { searchPaths: [folder] },
    ]),
    ...Object.entries(environment).map(([name, value]): [string, LoadSettings] => [
      `${name} as your settings give it`,
      { environment: { [name]: value } },
    ]),
  ];
  const fault = suspects.length > 0 ? await probeFault(setup, setup.settings) : undefined;
  if (fault === undefined) return undefined;
  for (const [description, alone] of suspects) {
    const own = await probeFault(setup, alone);
    if (own !== undefined) return `The probe does not start with ${description}: ${own}`;
  }
  return `The probe does not start with your search paths and variables together: ${fault}`;
}

async function observerFault(setup: Setup): Promise<string | undefined> {
  try {
    return await withObserver(false, async (observation) => {
      const fault = await probeFault(setup, {}, observation);
      if (fault !== undefined) return `The probe does not start under the observer: ${fault}`;
      const { wasObserved } = await readLedger(observation.journal, {});
      return wasObserved
        ? undefined
        : 'The observer did not start. This system may forbid LD_PRELOAD.';
    });
  } catch (error) {
    if (error instanceof NoObserver) return error.message;
    throw error;
  }
}

interface PlannedStep {
  name: SelfTestStep['name'];
  fault: (setup: Setup) => string | undefined | Promise<string | undefined>;
  /** What it means when there is no fault. */
  success: string;
  /** Why it is not tried on this system. */
  absence?: string;
}

/** Each depends on those before it. */
const startSteps: PlannedStep[] = [
  {
    name: 'package',
    fault: packageFault,
    success: `This copy of Opvet is for ${platform}.`,
  },
  {
    name: 'native-module',
    fault: ({ node }) => nativeModuleFault(node.path, job.seconds),
    success: 'koffi loads.',
  },
  {
    name: 'probe',
    fault: async (setup) => {
      const fault = await probeFault(setup, {});
      return fault && `The probe does not work: ${fault}`;
    },
    success: 'The probe starts, calls native code and is called back.',
  },
  {
    name: 'settings',
    fault: (setup) => hostFault(setup) ?? settingsFault(setup),
    success: 'It also starts with your search paths and variables.',
  },
];

const observerStep: PlannedStep = {
  name: 'observer',
  fault: observerFault,
  success: 'The observer starts, so lifecycle checks and traces can run.',
  absence: process.platform === 'linux' ? undefined : 'The observer runs only on Linux.',
};

async function runInTurn(planned: PlannedStep[], setup: Setup): Promise<SelfTestStep[]> {
  const steps: SelfTestStep[] = [];
  for (const { name, fault, success, absence } of planned) {
    const hasFailed = steps.some(({ status }) => status === 'failed');
    const reason = absence ?? (hasFailed ? 'An earlier step failed.' : undefined);
    if (reason) {
      steps.push({ name, status: 'skipped', detail: reason });
      continue;
    }
    const detail = await fault(setup);
    steps.push({ name, status: detail ? 'failed' : 'passed', detail: detail ?? success });
  }
  return steps;
}

export async function selfTest(setup: Setup): Promise<SelfTestStep[]> {
  return [...(await runInTurn([...startSteps, observerStep], setup)), nodeStep(setup.node)];
}

/** Does `work`. If that fails because the probe cannot start, the error names the cause. */
export async function explainingStart<T>(setup: Setup, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ProbeStartError)) throw error;
    const failed = (await runInTurn(startSteps, setup)).find(({ status }) => status === 'failed');
    throw failed ? new InputError(`Opvet cannot load libraries. ${failed.detail}`) : error;
  }
}
