// Whether a kernel stays inside its tensors, and writes the whole of each output.
import { writeFileSync } from 'node:fs';
import type { ChangedElement } from '../../../data/kernel';
import { elementCount } from '../../../data/tensor';
import { elementType } from '../../../tensors/element-types';
import { bitsReader } from '../../../tensors/storage';
import type { Block, Placement } from './block';
import { firstChange } from './differences';
import { usualFill } from './fenced';
import type { Fenced } from './fenced';
import { unlessRefused } from './refusals';
import type { Snapshot } from './run';
import type { Session } from './session';
import { chunksOfMemory } from './sources';

const otherFill = 0x55;
/** A random byte keeps two fills by chance, once in 65,536 elements. It does not keep these too. */
const confirmingFills = [0x33, 0xcc, 0x0f, 0xf0, 0x66, 0x99, 0x3c, 0xc3, 0x5a, 0xa5];
const confirmations = 3;

/** For each output, a 1 for each element that has kept every fill so far. Undefined if none has. */
type Masks = (Uint8Array | undefined)[];

function keptFill(
  block: Block,
  fill: number,
  earlier: Uint8Array | 'first',
): Uint8Array | undefined {
  const { bits } = elementType(block.layout.type);
  const count = elementCount(block.layout.shape);
  const pattern = Buffer.alloc(Math.ceil(bits / 8), fill);
  const partBits = Math.min(bits, 32);
  const parts = bits / partBits;
  const expected = bitsReader(Buffer.alloc(4, fill), partBits);
  let mask: Uint8Array | undefined;
  for (const [offset, chunk] of chunksOfMemory(block.data, block.bytes)) {
    if (bits >= 8 && !Buffer.from(chunk.buffer, 0, chunk.length).includes(pattern)) continue;
    const read = bitsReader(chunk, partBits);
    const start = (offset * 8) / bits;
    for (let at = 0; at < Math.min((chunk.length * 8) / bits, count - start); at++) {
      const wanted = expected(bits < 8 ? at % (8 / bits) : 0);
      const isKept = read(at * parts) === wanted && read(at * parts + parts - 1) === wanted;
      if (isKept && (earlier === 'first' || earlier[start + at]))
        (mask ??= new Uint8Array(count))[start + at] = 1;
    }
  }
  return mask;
}

function runFilled(fenced: Fenced, session: Session, fill: number, earlier?: Masks) {
  return fenced.lend({ fill }, (run) => {
    run.perform(session);
    run.lookForWrites();
    const masks = run.outputBlocks.map((block, index) => {
      const candidates = earlier ? earlier[index] : 'first';
      return block && candidates && keptFill(block, fill, candidates);
    });
    return { masks, snapshot: run.snapshot() };
  });
}

function reportUnwritten(fenced: Fenced, session: Session, mask: Uint8Array, output: number): void {
  const { bench } = fenced;
  const element = mask.indexOf(1);
  const { resized, hasOtherValues } = bench.setting;
  const maskFile = resized || hasOtherValues ? undefined : bench.file(`unwritten-${output}`);
  if (maskFile) writeFileSync(maskFile, mask);
  // The code that writes its neighbour is the code that should have written it.
  const neighbour = element > 0 ? element - 1 : mask.indexOf(0);
  const frames = neighbour < 0 ? [] : fenced.writerOf(session, { output, element: neighbour });
  const count = mask.reduce((sum, isKept) => sum + isKept, 0);
  bench.see({ kind: 'unwritten', output, count, element, maskFile, frames });
}

/** An element that follows the fill was read before it was written. One that is random does not follow it. */
function followsFill(
  fenced: Fenced,
  session: Session,
  usual: Snapshot,
  other: Snapshot,
  change: ChangedElement,
) {
  const isIt = ({ output, element }: ChangedElement) =>
    output === change.output && element === change.element;
  const repeats = (fill: number, earlier: Snapshot) =>
    !firstChange(earlier, fenced.result(session, fill), isIt);
  for (let round = 0; round < confirmations; round++)
    if (!repeats(otherFill, other) || !repeats(usualFill, usual) || !repeats(usualFill, usual))
      return false;
  return true;
}

/** `partial` if the result holds leftovers, and `unfenced` if the runtime takes no outputs of Opvet's. */
export type Coverage = 'whole' | 'partial' | 'unfenced';

function runPlaced(fenced: Fenced, session: Session, placement?: Placement): void {
  fenced.lend(placement ? { placement } : {}, (run) => {
    run.perform(session);
    run.lookForWrites();
  });
}

function checkFenced(fenced: Fenced, session: Session): Coverage {
  const { bench } = fenced;
  const usual = runFilled(fenced, session, usualFill);
  const other = runFilled(fenced, session, otherFill, usual.masks);
  let { masks } = other;
  const isNarrow = (index: number) => elementType(fenced.outputs[index]?.type ?? 'float').bits <= 8;
  // Wide elements have had enough after one more.
  for (const fill of confirmingFills)
    if (masks.some((mask, index) => mask && (fill === confirmingFills[0] || isNarrow(index))))
      ({ masks } = runFilled(fenced, session, fill, masks));
  for (const [output, mask] of masks.entries())
    if (mask) reportUnwritten(fenced, session, mask, output);

  const change = firstChange(
    usual.snapshot,
    other.snapshot,
    ({ output, element }) => fenced.outputs[output] !== undefined && !masks[output]?.[element],
  );
  const readsOutput =
    change && followsFill(fenced, session, usual.snapshot, other.snapshot, change);
  if (readsOutput)
    bench.see({ kind: 'reads-output', ...change, frames: fenced.writerOf(session, change) });
  if (bench.shop.guard) runPlaced(fenced, session, 'start');
  return readsOutput || masks.some(Boolean) ? 'partial' : 'whole';
}

export function checkBounds(fenced: Fenced, session: Session): Coverage {
  const { bench } = fenced;
  const { order } = bench;
  const attempt = () => unlessRefused(() => checkFenced(fenced, session));
  let coverage = attempt();
  if (!coverage && !order.needsAlignment) {
    order.needsAlignment = true;
    coverage = attempt();
    order.needsAlignment = coverage !== undefined;
  }
  if (order.needsAlignment)
    bench.gap(
      'It needs aligned tensors, so a read of less than 64 bytes past an end may have been missed.',
    );
  // The runtime refuses an output whose shape differs from the inferred one, or from this run's.
  if (!coverage) runPlaced(fenced.withoutOutputs(), session);
  return coverage ?? 'unfenced';
}
