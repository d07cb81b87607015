// Turns requests into what a child is told.
import { InputError, messageOf } from '../../../data/input-error';
import type { RunOrder, RunTask } from '../../../data/kernel';
import type { LibraryEvidence } from '../../../data/library-evidence';
import type { Inputs, RunRequest, RunResult } from '../../../data/run';
import type { CheckPlan, HostLibrary } from '../../../runtimes/host';
import type { Runner } from '../../../runtimes/runner';
import { loaderOf } from '../../load/load-library';
import type { Load } from '../../load/load-library';
import { makeWorkFolder } from '../../probe/work-folder';
import { TensorFiles } from './tensor-files';

export type Excuse = Pick<RunResult, 'lacks'> & { reason: string };

export interface Venue extends Pick<CheckPlan, 'whyHostFailed'> {
  runner: Runner;
  host: HostLibrary;
}

/** What runs the library's operators, or why nothing can. */
export async function venueOf(load: Load, listed: LibraryEvidence): Promise<Venue | Excuse> {
  const runner = await load.host.runner?.();
  if (!runner) return { reason: 'Opvet cannot run the operators of this kind of plugin.' };
  if (load.hostObstacle) return { reason: load.hostObstacle };
  const { host, whyNoHost, whyHostFailed } = runner.planHost(loaderOf(load), listed);
  if (whyNoHost !== undefined || !host)
    return { reason: whyNoHost ?? 'No runtime was found.', lacks: 'runtime' };
  return { runner, host, whyHostFailed };
}

export const guessesOf = ({ inputs, otherGuesses = [] }: RunRequest): Inputs[] => [
  inputs,
  ...otherGuesses,
];

export async function withTensorFiles<T>(work: (files: TensorFiles) => Promise<T>): Promise<T> {
  const made = makeWorkFolder();
  if (!made)
    throw new InputError('Opvet cannot make a temporary folder for the tensors. Check TMPDIR.');
  try {
    return await work(new TensorFiles(made.folder));
  } finally {
    await made.remove();
  }
}

export function orderOf(
  request: RunRequest,
  index: number,
  runner: Runner,
  files: TensorFiles,
): RunOrder {
  try {
    return {
      request: index,
      subject: runner.subjectOf(request, (bytes) => files.storeBytes(bytes)),
      guesses: guessesOf(request).map((inputs) =>
        inputs.map((input) => (input ? files.store(input) : null)),
      ),
      guess: 0,
      mayResize: !('model' in request.subject) && !request.keepsSizes,
      isPlain: request.isPlain,
    };
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(
      `Opvet cannot write the tensors to its temporary folder: ${messageOf(error)}.`,
    );
  }
}

export function otherLibrariesOf({ subject }: RunRequest, load: Load): RunTask['otherLibraries'] {
  const others = 'model' in subject ? (subject.otherLibraries ?? []) : [];
  return others.map(({ path, entry = load.host.entry }) => ({ path, entry }));
}
