// With no PyTorch: the stable ABI passes schemas and keys as text, so its calls are enough for a listing.
import { stableDefinition, stableKernel } from '../../runtimes/torch/abi';
import type { Block } from '../../runtimes/torch/evidence';
import { readMessage } from '../memory';
import { callback, raw } from '../native';
import type { Pointer } from '../native';
import { anyFunction, blockOf, noteBlock, startsBlock, stubFor } from './imports';
import type { Operators } from './operators';
import type { Places } from './places';

const success = 0n;

export function stableStandIn(places: Places) {
  const blocks: Block[] = [];
  const operators: Operators = new Map();

  /** A block's handle is its number, counted from 1. */
  function entryOf(handle: Pointer, text: Pointer) {
    const block = blocks[Number(handle) - 1];
    const written = readMessage(text).trim();
    const whole = /^[^(]*::/.test(written) ? written : `${block?.namespace ?? ''}::${written}`;
    const name = whole.replace(/\s*\(.*/s, '');
    const entry = operators.get(name) ?? { kernels: [] };
    operators.set(name, entry);
    return { block, whole, entry };
  }

  function addressOf(name: string): Pointer {
    if (startsBlock(name))
      return callback(anyFunction, (...values) => {
        const block = blockOf(name, values, places);
        noteBlock(block);
        raw.writePointer(values[block.kind === 'impl' ? 4 : 3], BigInt(blocks.push(block)));
        return success;
      });
    if (stableDefinition.test(name))
      return callback(anyFunction, (handle, text) => {
        const { block, whole, entry } = entryOf(handle, text);
        Object.assign(entry, { schema: whole, place: block?.place });
        return success;
      });
    if (!stableKernel.test(name)) return stubFor(name);
    return callback(anyFunction, (handle, text) => {
      const { block, entry } = entryOf(handle, text);
      const key = block?.key ?? 'CompositeImplicitAutograd';
      for (const earlier of entry.kernels) earlier.isInactive ||= earlier.key === key;
      entry.kernels.push({ key, isInactive: false, place: block?.place });
      return success;
    });
  }

  return { blocks, operators, addressOf };
}
