// Runs a trial's model on its inputs, for the lifecycle checks.
import type { InlineTensor, OrtTrial } from '../../runtimes/onnxruntime/job';
import { cString, pointerSize, pointerTable, slotOf } from '../memory';
import { raw } from '../native';
import type { Pointer } from '../native';
import { copyIn } from '../system/bytes';
import type { Calls } from './calls';
import { outputNamesOf } from './session-outputs';
import { Values } from './values';

/** Zeros on both sides of an input. A kernel that strays is for the kernel checks to find, not these. */
const margin = 16 * 1024;
const alignment = 64n;

function valueOf(values: Values, { type, shape, data }: InlineTensor): Pointer {
  if (Array.isArray(data)) return values.ofStrings(data, shape);
  const bytes = Buffer.from(data, 'base64');
  const start = (raw.allocate(bytes.length + 2 * margin) + BigInt(margin)) & -alignment;
  copyIn(start, bytes);
  return values.over(start, bytes.length, { type, shape });
}

/** Gives a function that runs a session. After its first call it allocates nothing of its own. */
export function prepareInference(calls: Calls, trial: OrtTrial): (session: Pointer) => void {
  const values = new Values(calls);
  const { inputs } = trial.input;
  const inputNames = pointerTable([...inputs.map(({ name }) => cString(name)), 0n]);
  const inputValues = pointerTable([...inputs.map(({ tensor }) => valueOf(values, tensor)), 0n]);
  let outputs: { count: number; names: Pointer; results: Pointer } | undefined;

  function outputsOf(session: Pointer) {
    const names = outputNamesOf(calls, values, session);
    return {
      count: names.length,
      names: pointerTable([...names.map(cString), 0n]),
      results: raw.allocate((names.length + 1) * pointerSize),
    };
  }

  return (session) => {
    const { count, names, results } = (outputs ??= outputsOf(session));
    calls.do('Run', session, 0n, inputNames, inputValues, inputs.length, names, count, results);
    for (let index = 0; index < count; index++) {
      calls.release('ReleaseValue', raw.readPointer(slotOf(results, index)));
      raw.writePointer(slotOf(results, index), 0n);
    }
  };
}
