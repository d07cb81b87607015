// Reads a *.opvet.json file.
import path from 'node:path';
import type { Case, CaseJson, CasesFile } from '../../data/case';
import { withCommas } from '../../data/numbers';
import { exactValue } from '../../tensors/exact-json';
import { quoted } from '../../tensors/format';
import { readJsonFile } from '../files/json-file';
import type { JsonFile } from '../files/json-file';
import { caseMistakes, isObject, missingKeys, unknownKeys } from './case-mistakes';
import type { Mistake } from './case-mistakes';

const newestVersion = 1;
const mostMistakes = 100;

function versionMistake(version: unknown): string | undefined {
  if (version === undefined || version === newestVersion) return undefined;
  return Number.isInteger(version) && Number(version) > newestVersion
    ? `This file has version ${Number(version)}, and this Opvet reads only version ${newestVersion}. Update Opvet.`
    : `"version" must be the number ${newestVersion}.`;
}

/** The items of `cases`, and the mistakes outside them. */
function readOutline(value: unknown): [items: unknown[], mistakes: Mistake[]] {
  // An editor makes an empty file before anything is typed.
  if (value === undefined) return [[], []];
  if (!isObject(value))
    return [
      [],
      [{ message: 'It must hold one object: { "version": 1, "cases": [...] }.', at: [] }],
    ];
  // Another version's keys may mean anything, so nothing more is read.
  const message = versionMistake(value.version);
  if (message) return [[], [{ message, at: ['version'] }]];
  const unknown = unknownKeys(value, ['version', 'cases', '$schema']);
  const mistakes = [...missingKeys(value, ['cases'], 'The file', unknown), ...unknown];
  if (Array.isArray(value.cases)) return [value.cases, mistakes];
  if ('cases' in value) mistakes.push({ message: '"cases" must be a list.', at: ['cases'] });
  return [[], mistakes];
}

function readCases(items: unknown[], json: JsonFile, folder: string, mistakes: Mistake[]): Case[] {
  const lineByName = new Map<string, number | undefined>();
  return items.flatMap((item, index) => {
    const own = caseMistakes(item);
    const location = json.locate(['cases', index, 'name']);
    const { name = `case ${index + 1}` } = isObject(item) ? item : {};
    if (typeof name === 'string' && lineByName.has(name)) {
      const message = `The case on line ${lineByName.get(name) ?? 1} is also named ${quoted(name)}. Rename one of them.`;
      own.push({ message, at: ['name'] });
    } else if (typeof name === 'string') lineByName.set(name, location.line);
    for (const each of own) mistakes.push({ ...each, at: ['cases', index, ...each.at] });
    return own.length > 0
      ? []
      : { ...(item as CaseJson), name: name as string, folder, index, location };
  });
}

/** `text` stands in for what is on disk. A case with a mistake is left out, and the others stay. */
export function readCasesFile(given: string, text?: string): CasesFile {
  const file = path.resolve(given);
  const json = readJsonFile(file, text, exactValue);
  const [items, found] = readOutline(json.value);
  const cases = readCases(items, json, path.dirname(file), found);
  const mistakes = found
    .slice(0, mostMistakes)
    .map(({ message, at, part }) => ({ message, location: json.locate(at, part) }))
    .concat(json.mistakes.slice(0, mostMistakes))
    .sort((first, second) => (first.location.line ?? 0) - (second.location.line ?? 0));
  const more = found.length + json.mistakes.length - mistakes.length;
  if (more > 0)
    mistakes.push({
      message: `Mistakes that are not listed: ${withCommas(more)}.`,
      location: { path: file },
    });
  return { path: file, cases, mistakes };
}
