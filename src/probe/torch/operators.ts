// Journals a library's operators.
import type { Location } from '../../data/finding';
import type { Block } from '../../runtimes/torch/evidence';
import type { TorchDetails } from '../../runtimes/torch/operator';
import { record } from '../journal';
import type { Dispatcher } from './dispatcher';
import { readDump } from './dump';
import type { Dump } from './dump';
import { recordSighting } from './imports';
import type { Places } from './places';

/** By their whole names, such as `demo::twice.out`. */
export type Operators = Map<string, Dump & Pick<TorchDetails, 'definedElsewhere'>>;

/** Those that are new, and those of PyTorch's own that one of the blocks has added a kernel to. */
export function addedOperators(
  dispatcher: Dispatcher,
  before: Set<string>,
  blocks: Block[],
  places: Places,
): Operators {
  const namespaces = new Set(blocks.map(({ namespace }) => namespace));
  const citations = blocks.map(({ place }) => `:${place.line ?? 0} :: `);
  const isOurs = (place?: Location) =>
    blocks.some((block) => block.place.path === place?.path && block.place.line === place.line);
  const operators: Operators = new Map();
  for (const [name, address] of dispatcher.names()) {
    const isNew = !before.has(name);
    if (!isNew && !namespaces.has(name.slice(0, name.indexOf('::')))) continue;
    const text = dispatcher.dump(address);
    if (!isNew && !citations.some((each) => text.includes(each))) continue;
    const dump = readDump(text, places);
    const keys = dump.kernels.filter(({ place }) => isOurs(place)).map(({ key }) => key);
    if (isNew) operators.set(name, dump);
    else if (keys.length > 0) {
      const kernels = dump.kernels.filter(({ key }) => keys.includes(key));
      operators.set(name, { schema: dump.schema, kernels, definedElsewhere: true });
    }
  }
  return operators;
}

export function recordOperators(operators: Operators, blocks: Block[], places: Places): void {
  const sorted = [...operators].sort(([first], [second]) => (first < second ? -1 : 1));
  const partsOf = (whole: string) => /^(.*)::([^.]*)\.?(.*)$/s.exec(whole) ?? ['', '', whole, ''];
  const defined = blocks.filter(({ kind }) => kind === 'def').map(({ namespace }) => namespace);
  for (const name of new Set([...defined, ...sorted.map(([whole]) => partsOf(whole)[1])]))
    record({ type: 'domain', name });

  for (const [whole, { schema, place, kernels, definedElsewhere }] of sorted) {
    const [, domain, name = '', overload = ''] = partsOf(whole);
    const active = kernels.filter(({ isInactive }) => !isInactive);
    const details: TorchDetails = {
      overload,
      schema,
      kernels: active.map(({ key }) => key),
      definedElsewhere: definedElsewhere ?? (schema ? undefined : true),
    };
    const block = place ?? active.find((kernel) => kernel.place)?.place;
    record({
      type: 'operator',
      operator: { name, domain, details, code: block && [places.within(block, whole)] },
    });
    for (const { key, place: loser } of kernels.filter(({ isInactive }) => isInactive)) {
      const winner = active.find((each) => each.key === key)?.place;
      recordSighting({ override: { operator: whole, key, winner, loser } });
    }
  }
}
