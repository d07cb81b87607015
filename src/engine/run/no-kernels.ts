// No runtime runs kernels yet, so every run is skipped.
import { InputError } from '../../data/input-error';
import type { LibraryEvidence } from '../../data/library-evidence';
import { qualifiedName } from '../../data/operator';
import type { RunRequest, RunResult } from '../../data/run';
import type { Load } from '../load/load-library';

const reason = 'Opvet cannot run kernels yet.';

type Run = (
  load: Load,
  listed: LibraryEvidence,
  requests: RunRequest[],
  onResult?: (result: RunResult, index: number) => void,
) => Promise<RunResult[]>;

export const runKernels: Run = (_, { library }, requests) =>
  Promise.resolve(
    requests.map(({ subject, inputs }) => {
      const operator = 'model' in subject ? subject.model : qualifiedName(subject.operator);
      return {
        library: library.path,
        operator,
        status: 'skipped',
        reason,
        inputs,
        outputs: [],
        findings: [],
      };
    }),
  );

export const debugKernel: (
  load: Load,
  listed: LibraryEvidence,
  request: RunRequest,
) => Promise<number> = () => Promise.reject(new InputError(reason));
