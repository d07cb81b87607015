// Runs a one-node model on made-up inputs.
import { elementTypes } from '../../runtimes/onnxruntime/abi';
import type { OneNodeInput, OrtTrial } from '../../runtimes/onnxruntime/job';
import { cString, pointerSize, pointerTable, slotOf } from '../memory';
import { raw } from '../native';
import type { Pointer } from '../native';
import { RuntimeRefusal } from './calls';
import type { Calls } from './calls';

/** Tried in turn: a vector, a scalar, a matrix, a batch of sequences and an image. */
const shapes = [[4], [1], [], [4, 4], [1, 4, 4], [1, 1, 4, 4]];

/** Far more than any shape needs, so that an operator which assumes a size reads our bytes. */
const bufferBytes = 256 * 1024;

const cpuAllocator = { device: 0, defaultMemory: 0 };

function ones(type: string | undefined): Uint8Array {
  const arrays = {
    float: Float32Array,
    double: Float64Array,
    int32: Int32Array,
    uint32: Int32Array,
  };
  if (type === 'int64' || type === 'uint64')
    return new Uint8Array(new BigInt64Array(bufferBytes / 8).fill(1n).buffer);
  const Elements = arrays[type as keyof typeof arrays] as typeof Float32Array | undefined;
  return Elements
    ? new Uint8Array(new Elements(bufferBytes / Elements.BYTES_PER_ELEMENT).fill(1).buffer)
    : new Uint8Array(bufferBytes).fill(1);
}

/** Gives a function that runs a session, and allocates nothing of its own that lasts. */
export function prepareInference(calls: Calls, trial: OrtTrial): (session: Pointer) => void {
  const memory = calls.make('CreateCpuMemoryInfo', cpuAllocator.device, cpuAllocator.defaultMemory);
  const allocator = calls.make('GetAllocatorWithDefaultOptions');
  const names = (values: OneNodeInput['inputs']) =>
    pointerTable([...values.map(({ name }) => cString(name)), 0n]);
  const [inputNames, outputNames] = [names(trial.input.inputs), names(trial.input.outputs)];
  const results = raw.allocate(trial.input.outputs.length * pointerSize);

  function tensor(type: number, shape: number[]): Pointer {
    const sizes = pointerTable([...shape.map(BigInt), 0n]);
    if (elementTypes[type] === 'string')
      return calls.make('CreateTensorAsOrtValue', allocator, sizes, shape.length, type);
    const data = raw.allocate(bufferBytes);
    raw.writeBytes(data, ones(elementTypes[type]));
    return calls.make(
      'CreateTensorWithDataAsOrtValue',
      memory,
      data,
      bufferBytes,
      sizes,
      shape.length,
      type,
    );
  }

  function run(session: Pointer, inputs: Pointer): void {
    calls.do(
      'Run',
      session,
      0n,
      inputNames,
      inputs,
      trial.input.inputs.length,
      outputNames,
      trial.input.outputs.length,
      results,
    );
    for (const index of trial.input.outputs.keys()) {
      calls.release('ReleaseValue', raw.readPointer(slotOf(results, index)));
      raw.writePointer(slotOf(results, index), 0n);
    }
  }

  let accepted: Pointer | undefined;
  return (session) => {
    if (accepted) {
      run(session, accepted);
      return;
    }
    let firstRefusal: RuntimeRefusal | undefined;
    for (const shape of shapes) {
      try {
        const inputs = pointerTable([
          ...trial.input.inputs.map(({ type }) => tensor(type, shape)),
          0n,
        ]);
        run(session, inputs);
        accepted = inputs;
        return;
      } catch (error) {
        if (!(error instanceof RuntimeRefusal)) throw error;
        firstRefusal ??= error;
      }
    }
    if (firstRefusal) throw firstRefusal;
  };
}
