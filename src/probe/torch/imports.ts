// What a library's imports are bound to: Opvet's own for each block as it starts, and stubs for what is not loaded.
import { blockKinds, libraryConstructor, stableBlock } from '../../runtimes/torch/abi';
import { describeBlock } from '../../runtimes/torch/evidence';
import type { Block, Sighting } from '../../runtimes/torch/evidence';
import { record, recordUnsupported, step } from '../journal';
import { readMessage } from '../memory';
import { call, callback, raw, signature } from '../native';
import type { Pointer } from '../native';
import type { Dispatcher } from './dispatcher';
import type { Places } from './places';

/** Every argument of these functions is an integer, and none has more than six. */
export const anyFunction = signature(
  'pointer',
  'pointer',
  'pointer',
  'pointer',
  'pointer',
  'pointer',
  'pointer',
);
export type Arguments = [Pointer, Pointer, Pointer, Pointer, Pointer, Pointer];

export const recordSighting = (details: Sighting) => record({ type: 'details', details });

const low = (bits: number, word: Pointer) => Number(BigInt.asUintN(bits, word));

export const startsBlock = (name: string) =>
  libraryConstructor.test(name) || stableBlock.test(name);

export function blockOf(
  name: string,
  values: Arguments,
  places: Places,
  dispatcher?: Dispatcher,
): Block {
  const placeAt = (file = 0n, line = 0n) => places.of(readMessage(file), low(32, line));
  const stableKind = blockKinds.find((kind) => name === `aoti_torch_library_init_${kind}`);
  if (stableKind) {
    const [namespace, ...rest] = values;
    const key = stableKind === 'impl' ? readMessage(rest.shift() ?? 0n) : undefined;
    return {
      kind: stableKind,
      namespace: readMessage(namespace),
      key,
      place: placeAt(rest[0], rest[1]),
    };
  }
  const [, kind, namespace, key, file, line] = values;
  // A std::optional has the key's two bytes, and then whether it has one. Up to 2.1, c10's has them the other way round.
  const [flag, number] = name.includes('St8optional') ? [key >> 16n, key] : [key, key >> 16n];
  return {
    kind: blockKinds[low(32, kind)] ?? 'fragment',
    namespace: readMessage(raw.readPointer(namespace)),
    key: low(8, flag) ? dispatcher?.keyName(low(16, number)) : undefined,
    place: placeAt(file, line),
  };
}

export function noteBlock(block: Block): void {
  step(`running ${describeBlock(block)}`);
  recordSighting({ block });
}

/** Journals each block, and passes the call on to PyTorch. */
export function blockWatcher(dispatcher: Dispatcher, places: Places) {
  const blocks: Block[] = [];
  // A block of the stable ABI makes an ordinary one, which may come here too.
  let isInside = false;
  function addressOf(name: string): Pointer {
    const real = dispatcher.library.require(name);
    return callback(anyFunction, (...values) => {
      if (isInside) return call(real, anyFunction, ...values);
      const block = blockOf(name, values, places, dispatcher);
      blocks.push(block);
      noteBlock(block);
      isInside = true;
      const result = call(real, anyFunction, ...values);
      isInside = false;
      return result;
    });
  }
  return { blocks, addressOf };
}

/** An import does not say whether it is data, so that goes by its name. */
const variable = /^_?Py\w*(Struct|_Type|Object)$|^PyExc_|^THP\w*(Class|Type)$|^_ZT[VIS]/;
const largestVariable = 1024;

/** What nvcc's own constructors call, which need no answer. */
const compilersOwn = /^__(cuda|hip)/;

export function stubFor(name: string): Pointer {
  if (variable.test(name)) return raw.allocate(largestVariable);
  return callback(anyFunction, () => {
    if (!compilersOwn.test(name)) recordUnsupported(name);
    return 0n;
  });
}
