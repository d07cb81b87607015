// Decides which files are worth a parse.
import { extensionMark } from '../apis/mxnet';
import { borrowerMarks, lendingWords } from '../apis/onnxruntime-loans';
import { manualInit } from '../apis/onnxruntime-set-up';
import { apiNamespace, entryPoint, runtimeMarks } from '../apis/onnxruntime-spelling';
import {
  hasAny,
  runtimeAcquires,
  runtimeClasses,
  runtimeHandles,
  runtimeReleases,
} from '../apis/queries';
import { hookCalls, loaderCalls } from '../apis/system';
import { namespaceMacros } from '../apis/torch';
import { wordsIn } from '../read/mask';
import type { Unit } from '../syntax/syntax';
import { type Catalog, isHeader } from './catalog';

/** The files whose words alone show that they may hold a lifetime. */
export function seedFiles(catalog: Catalog): Set<string> {
  const mentioning = (...lists: Iterable<string>[]) =>
    new Set(
      lists.flatMap((list) => [...list].flatMap((word) => [...catalog.filesMentioning(word)])),
    );
  const seeds = mentioning(loaderCalls, runtimeHandles, namespaceMacros, [
    entryPoint.name,
    manualInit.macro,
    manualInit.call,
    'thread_local',
    extensionMark,
  ]);
  for (const file of mentioning(
    runtimeAcquires,
    runtimeReleases,
    runtimeClasses,
    hookCalls,
    lendingWords,
    borrowerMarks,
  )) {
    if (!seeds.has(file) && catalog.closureMentions(file, runtimeMarks)) seeds.add(file);
  }
  // Such a header may open or rename the runtime's namespace for its includers.
  for (const file of catalog.filesMentioning(apiNamespace))
    if (isHeader(file) && catalog.mentions(file, 'namespace')) seeds.add(file);
  return seeds;
}

/** The headers that declare a unit's classes, and the files that implement them. */
export function companionFiles(catalog: Catalog, unit: Unit): string[] {
  const threadTypes =
    unit.code
      .match(/\bthread_local\b[^;=({]*/g)
      ?.join(' ')
      .match(/\b[A-Z]\w+/g) ?? [];
  const owners = unit.functions.flatMap(({ scope }) => scope.at(-1) ?? []);
  const closure = [...catalog.closure(unit.source.path)];
  const headersOf = (name: string) =>
    closure
      .slice(1)
      .filter((file) => catalog.mentions(file, name))
      .slice(0, 3);
  const namespaces = wordsIn(unit.code.match(/\bnamespace\s+[\w:]+/g)?.join(' ') ?? '');
  const withFields = unit.classes.some(({ fields }) => fields.length > 0) ? [unit.source.path] : [];
  const threadHeaders = [...new Set(threadTypes)].flatMap(headersOf);
  // Whether an object that is copied or filled here owns its data shows only in its class.
  const lent = unit.functions
    .filter(({ words }) => hasAny(words, lendingWords))
    .flatMap(({ parameters }) => parameters.map(({ type }) => type))
    .filter(
      ({ name, qualifiers, reference }) =>
        !reference && qualifiers.length === 0 && /^[A-Z]/.test(name),
    )
    .map(({ name }) => name);
  return [
    ...[...new Set([...owners, ...lent])]
      .filter((name) => /^\w+$/.test(name) && !namespaces.has(name))
      .flatMap(headersOf),
    ...threadHeaders,
    ...[...withFields, ...threadHeaders].flatMap((header) => catalog.implementationsOf(header)),
  ];
}
