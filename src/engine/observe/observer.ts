// Arranges for a process to run under the observer.
import { existsSync, unlinkSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import path from 'node:path';
import { findDependency } from '../../binary/library-search';
import { readLinkage } from '../../binary/read-binary';
import { distFile } from '../../data/dist-file';
import type { Blindness } from '../../data/incident';
import { messageOf } from '../../data/input-error';
import { headerBytes } from '../../lifecycle/journal';
import { loaderFile } from '../probe/loader-paths';
import { withWorkFolder } from '../probe/work-folder';

const leastFreeBytes = 16 * 1024;

export interface Observation {
  preload: string;
  variables: Record<string, string>;
  journal: string;
}

/** The observer cannot run, for the reason in the message. */
export class NoObserver extends Error {}

export const blindnessNotes: Record<Blindness, string> = {
  python:
    "Python's onnxruntime has a private copy of the runtime, so its Envs and sessions are not seen. Libraries, threads, keys and handlers are.",
  'embedded-runtime':
    'A copy of ONNX Runtime is linked into another file. Its Envs and sessions are not seen.',
  'second-runtime': 'Two ONNX Runtimes were loaded at once. Only the first was watched.',
  'protected-runtime':
    "The system did not let Opvet change the runtime's API table, so Envs and sessions are not seen.",
  'other-allocator':
    "Another allocator had taken the place of glibc's, so a thread_local destructor's write to freed memory would not be seen.",
  'unheard-sanitizer':
    'A program has a sanitizer whose reports Opvet cannot read, so look for them in its output. Opvet can read those of a recent sanitizer that is linked as a shared library.',
  'long-reports': 'A sanitizer printed more than 4 MiB. Only the first reports were read.',
  memory: 'The observer ran out of memory and missed some events.',
  'lost-events':
    'Some events could not be written, because disk space or file descriptors ran out, or a process lost access to the temporary folder. Findings may be missing or wrong.',
  'cut-short':
    'A process ended without running its exit handlers, so its Env references were not judged.',
  'still-running':
    'The program left a process running, which was not watched to its end. Run a daemon in the foreground.',
  'many-incidents': 'There were too many distinct faults. Only the first are reported.',
};

function observerFile(): string {
  if (process.platform !== 'linux') throw new NoObserver('The observer runs only on Linux.');
  const file = distFile('observer.so');
  const linkage = existsSync(file) ? readLinkage(file).binary : undefined;
  if (linkage?.architecture !== process.arch)
    throw new NoObserver('This build of Opvet has no observer for this machine.');

  const provided =
    findDependency('libc.so.6', { path: file, linkage }, [])?.linkage.definedVersions ?? [];
  const lacking = linkage.neededVersions.find(
    ({ library, version }) => library === 'libc.so.6' && !provided.includes(version),
  );
  if (lacking) throw new NoObserver(`The observer needs a glibc with ${lacking.version}.`);
  return file;
}

/** The observer with no journal, for the memory check to ask who allocates. That check can do without it. */
export function heapObservation(): Observation | undefined {
  try {
    const preload = loaderFile(observerFile());
    return { preload, journal: devNull, variables: { OPVET_JOURNAL: devNull } };
  } catch (error) {
    if (error instanceof NoObserver) return undefined;
    throw error;
  }
}

/** The observer cannot say that the disk is full, since it has nowhere to say it. */
function requireFreeSpace(folder: string): void {
  const trial = path.join(folder, 'free-space');
  try {
    writeFileSync(trial, Buffer.alloc(leastFreeBytes));
    unlinkSync(trial);
  } catch (error) {
    throw new NoObserver(
      `The observer has no room for its journal in ${tmpdir()} (${messageOf(error)}). Free some space, or set TMPDIR to another folder.`,
    );
  }
}

/** `reserve` keeps the addresses of unloaded libraries empty. Throws NoObserver if the work cannot be watched whole. */
export async function withObserver<T>(
  reserve: boolean,
  work: (observation: Observation) => Promise<T>,
): Promise<T> {
  const file = observerFile();
  return withWorkFolder(async (folder) => {
    if (!folder)
      throw new NoObserver(
        `The observer cannot write to the temporary folder ${tmpdir()}. Set TMPDIR to another one.`,
      );
    requireFreeSpace(folder);
    const journal = path.join(folder, 'journal');
    writeFileSync(journal, Buffer.alloc(headerBytes), { mode: 0o600 });
    const variables = { OPVET_JOURNAL: journal, ...(reserve && { OPVET_RESERVE: '1' }) };
    return work({ preload: loaderFile(file), journal, variables }).finally(() =>
      requireFreeSpace(folder),
    );
  });
}
