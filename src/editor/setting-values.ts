// Turns what the user wrote in settings into what the engine takes.
import path from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod/mini';
import { ruleList } from '../engine/rule-list';
import { severities } from '../data/finding';
import { InputError } from '../data/input-error';
import type { LoadSettings, RuleSettings } from '../data/settings';
import { expandVariables, resolvePath, resolvePattern } from './setting-paths';
import type { Scope } from './setting-paths';

export interface SettingSource extends Scope {
  get(key: string): unknown;
  /** Hears of each value that is left out. The rest of the setting still counts. */
  complain(key: string, problem: string): void;
}

const longestTimeoutSeconds = 86_400;

export function loadSettingsOf(source: SettingSource, libraryPaths: string[]): LoadSettings {
  return {
    runtime: single(source, 'runtime', (value) =>
      value === '' ? undefined : resolvePath(text(value), source),
    ),
    searchPaths: list(source, 'searchPaths', (value) => resolvePath(text(value), source)),
    environment: Object.fromEntries(
      table(source, 'environment', (name, value) => {
        check(z.string().check(z.regex(/^[^=\0]+$/)), name, 'the name of a variable');
        const content = check(z.string().check(z.regex(/^[^\0]*$/)), value, 'a string');
        return [name, expandVariables(content, source)] as const;
      }),
    ),
    timeoutSeconds: single(source, 'timeoutSeconds', (value) =>
      check(
        z.number().check(z.positive(), z.maximum(longestTimeoutSeconds)),
        value,
        `a number above 0 and at most ${longestTimeoutSeconds}`,
      ),
    ),
    entry: table(source, 'entryPoints', (pattern, name) => ({
      name: text(name),
      applies: libraryPaths.some((library) => matches(text(pattern), library, source)),
    })).find(({ applies }) => applies)?.name,
    backendConfig: Object.fromEntries(
      table(source, 'triton.backendConfig', (name, value) => [name, scalar(value)] as const),
    ),
    // The first is where a runtime is looked for first, and what the child's folder mirrors.
    folders: [...new Set([source.folder ?? [], source.folders].flat().map((each) => each.path))],
    rules: rulesOf(source),
  };
}

export function rulesOf(source: SettingSource): RuleSettings {
  const levels = [...severities, 'off'] as const;
  const ids = ruleList.map(({ id }) => id);
  return Object.fromEntries(
    table(
      source,
      'rules',
      (id, level) =>
        [
          check(z.enum(ids), id, 'a rule'),
          check(z.enum(levels), level, `one of ${levels.join(', ')}`),
        ] as const,
    ),
  );
}

export function providersOf(source: SettingSource): string[] {
  return list(source, 'providers', text);
}

export function reservesAddresses(source: SettingSource): boolean {
  const read = (value: unknown) => check(z.boolean(), value, 'true or false');
  return single(source, 'trace.reserveAddresses', read) ?? false;
}

/** Globs relative to each folder. */
export function excludesOf(source: SettingSource): string[] {
  return list(source, 'exclude', (value) => {
    const glob = text(value).replace(/^(\$\{workspaceFolder\}|\.)\//, '');
    // It would match, and so hide, everything else.
    if (/^!(?!\()/.test(glob))
      throw new InputError(`${glob} starts with !, and exceptions are not supported`);
    return glob;
  });
}

export function libraryPatternsOf(source: SettingSource): { base: string; pattern: string }[] {
  return list(source, 'libraries', (value) => resolvePattern(text(value), source));
}

/** A pattern with no folder in it is matched against the file's name alone. */
function matches(written: string, file: string, scope: Scope): boolean {
  const { base, pattern } = /[\\/]/.test(written)
    ? resolvePattern(written, scope)
    : { base: path.dirname(file), pattern: written };
  const relative = path.relative(base, file).replaceAll(path.sep, '/');
  return picomatch.isMatch(relative, pattern, { dot: true });
}

function check<T>(schema: z.ZodMiniType<T>, value: unknown, expected: string): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new InputError(`${JSON.stringify(value)} is not ${expected}`);
  return result.data;
}

function text(value: unknown): string {
  return check(z.string().check(z.regex(/^[^\0]+$/)), value, 'a string with something in it');
}

function scalar(value: unknown): string {
  const schema = z.union([z.string(), z.number(), z.boolean()]);
  return String(check(schema, value, 'a string, a number or a boolean'));
}

function attempt<T>(source: SettingSource, key: string, read: () => T): T[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    source.complain(key, error.message);
    return [];
  }
}

function single<T>(source: SettingSource, key: string, read: (value: unknown) => T): T | undefined {
  const value = source.get(key);
  if (value === undefined || value === null) return undefined;
  return attempt(source, key, () => read(value))[0];
}

function list<T>(source: SettingSource, key: string, read: (item: unknown) => T): T[] {
  const items = single(source, key, (value) => check(z.array(z.unknown()), value, 'a list')) ?? [];
  return items.flatMap((item) => attempt(source, key, () => read(item)));
}

function table<T>(
  source: SettingSource,
  key: string,
  read: (name: string, value: unknown) => T,
): T[] {
  const shape = z.record(z.string(), z.unknown());
  const pairs = Object.entries(single(source, key, (all) => check(shape, all, 'an object')) ?? {});
  return pairs.flatMap(([name, value]) => attempt(source, key, () => read(name, value)));
}
