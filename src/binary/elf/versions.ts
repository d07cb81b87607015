import { damaged } from '../file-bytes';
import type { ElfImage } from './image';
import { tag } from './layouts';

/** A version index has 15 bits. */
export const versionIndexMask = 0x7fff;

/** Walks a list in which each item gives the distance to the next. */
function* chain<Item extends { next: number }>(
  read: (offset: number) => Item,
  start: number | undefined,
): Generator<[Item, number]> {
  for (let offset = start, count = 0; offset !== undefined; count++) {
    if (count > versionIndexMask) throw damaged('its version table has no end');
    const item = read(offset);
    yield [item, offset];
    offset = item.next === 0 ? undefined : offset + item.next;
  }
}

/** The versions that dependencies must define, by the index that symbols refer to them with. */
export function neededVersions(image: ElfImage): Map<number, { library: string; version: string }> {
  const { versionNeed, neededVersion } = image.types;
  const versions = new Map<number, { library: string; version: string }>();
  for (const [need, offset] of chain(versionNeed.read, image.table(tag.versionNeeds))) {
    const library = image.string(need.library);
    for (const [{ index, name }] of chain(neededVersion.read, offset + need.first)) {
      if (versions.has(index & versionIndexMask)) throw damaged('two versions share an index');
      versions.set(index & versionIndexMask, { library, version: image.string(name) });
    }
  }
  return versions;
}

export function definedVersions(image: ElfImage): Map<number, string> {
  const { versionDefinition, uint32 } = image.types;
  const versions = new Map<number, string>();
  for (const [{ index, first }, offset] of chain(
    versionDefinition.read,
    image.table(tag.versionDefinitions),
  )) {
    // Index 1 names the file itself.
    if (index > 1) versions.set(index, image.string(uint32.read(offset + first).value));
  }
  return versions;
}
