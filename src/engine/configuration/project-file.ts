// Reads opvet.json.
import path from 'node:path';
import { closest, distance } from 'fastest-levenshtein';
import type { RelatedPlace } from '../../data/finding';
import { readJsonFile } from '../files/json-file';
import { readLayer, settingKeys } from './values';
import type { Layer } from './configuration';
import type { Folder } from './paths';

export interface ProjectFile {
  /** What could be used of it. */
  layer: Layer;
  mistakes: RelatedPlace[];
}

export interface ProjectFileOptions {
  /** The open folders, which `${workspaceFolder:name}` may name. */
  folders?: Folder[];
  /** Keys that are not to be obeyed, as in Restricted Mode. */
  ignoredKeys?: string[];
}

function unknownKey(key: string): string {
  const bare = key.replace(/^opvet\./, '');
  const nearest = closest(bare, settingKeys);
  const meant =
    distance(bare, nearest) <= nearest.length / 3
      ? nearest
      : settingKeys.find((each) => each.startsWith(bare) || each.endsWith(`.${bare}`));
  const advice = meant ? `Did you mean "${meant}"?` : `The keys are ${settingKeys.join(', ')}.`;
  return `There is no key ${JSON.stringify(key)}. ${advice}`;
}

export function readProjectFile(file: string, options: ProjectFileOptions = {}): ProjectFile {
  const json = readJsonFile(file);
  const { value = {}, mistakes } = json;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    const message = 'It must hold one object, in braces.';
    return { layer: { file }, mistakes: [{ message, location: json.locate([]) }] };
  }

  const values = new Map<string, unknown>(Object.entries(value));
  for (const key of values.keys()) {
    if (key !== '$schema' && !settingKeys.includes(key))
      mistakes.push({ message: unknownKey(key), location: json.locate([key], 'name') });
  }
  const base = path.dirname(file);
  const folder = { name: path.basename(base), path: base };
  const layer = readLayer({
    folder,
    folders: [folder, ...(options.folders ?? [])],
    get: (key) => (options.ignoredKeys?.includes(key) ? undefined : values.get(key)),
    complain(key, problem, item) {
      const location = json.locate(item === undefined ? [key] : [key, item]);
      mistakes.push({ message: `In "${key}", ${problem}.`, location });
    },
  });
  const exclude = layer.exclude?.map((each) =>
    typeof each === 'string' ? { base, pattern: each } : each,
  );
  mistakes.sort((first, second) => (first.location.line ?? 0) - (second.location.line ?? 0));
  return { layer: { ...layer, file, exclude }, mistakes };
}
