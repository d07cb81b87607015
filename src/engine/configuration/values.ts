// Turns what the user wrote, in opvet.json or in the editor's settings, into a layer.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod/mini';
import { severities } from '../../data/finding';
import { InputError } from '../../data/input-error';
import { tritonApiForm } from '../../data/settings';
import { ruleList } from '../../rules';
import { encodingNamed, unknownEncoding } from '../source/encoding-names';
import type { Layer } from './configuration';
import { expandVariables, resolvePath, resolvePattern } from './paths';
import type { Scope } from './paths';

export interface SettingSource extends Scope {
  /** Undefined for a key that the user has not set. */
  get(key: string): unknown;
  /** Hears of each value that is left out, with its index or name. The rest of the setting still counts. */
  complain(key: string, problem: string, item?: number | string): void;
}

const longestTimeoutSeconds = 86_400;
const levels = [...severities, 'off'] as const;

/** Each key, and what it sets. */
const readers: Record<string, (source: SettingSource, key: string) => Layer> = {
  libraries: (source, key) => ({
    libraries: list(source, key, (value) => resolvePattern(text(value), source)),
  }),
  runtime: (source, key) => ({ runtime: singlePath(source, key) }),
  torch: (source, key) => ({ torch: singlePath(source, key) }),
  node: (source, key) => ({ node: singlePath(source, key) }),
  searchPaths: (source, key) => ({
    searchPaths: list(source, key, (value) => resolvePath(text(value), source)),
  }),
  environment: (source, key) => ({
    environment: record(source, key, (name, value) => {
      check(z.string().check(z.regex(/^[^=\0]+$/)), name, 'the name of a variable');
      const content = check(z.string().check(z.regex(/^[^\0]*$/)), value, 'a string');
      return expandVariables(content, source);
    }),
  }),
  entryPoints: (source, key) => ({
    entryPoints: table(source, key, (pattern, name) => ({
      name: text(name),
      appliesTo: matcherOf(text(pattern), source),
    })),
  }),
  'triton.backendConfig': (source, key) => ({
    backendConfig: record(source, key, (_name, value) => scalar(value)),
  }),
  // As a number, 1.10 could not be told from 1.1.
  'triton.api': (source, key) => ({
    tritonApi: single(source, key, (value) =>
      value === ''
        ? undefined
        : check(
            z.string().check(z.regex(tritonApiForm)),
            value,
            'a version in quotes, such as "1.19"',
          ),
    ),
  }),
  timeoutSeconds: (source, key) => ({
    timeoutSeconds: single(source, key, (value) =>
      check(
        z.number().check(z.positive(), z.maximum(longestTimeoutSeconds)),
        value,
        `a number above 0 and at most ${longestTimeoutSeconds}`,
      ),
    ),
  }),
  rules: (source, key) => ({
    rules: record(source, key, (id, level) => {
      check(z.enum(ruleList.map((rule) => rule.id)), id, 'a rule');
      return check(z.enum(levels), level, `one of ${levels.join(', ')}`);
    }),
  }),
  exclude: (source, key) => ({ exclude: list(source, key, exclusion) }),
  encoding: (source, key) => ({
    encoding: single(source, key, (value) => (value === '' ? undefined : encoding(value))),
  }),
  'trace.reserveAddresses': (source, key) => ({
    reserveAddresses: single(source, key, (value) => check(z.boolean(), value, 'true or false')),
  }),
  providers: (source, key) => ({ providers: list(source, key, text) }),
};

/** The editor's settings without `opvet.`, which are the keys of opvet.json. */
export const settingKeys = Object.keys(readers);

export function readLayer(source: SettingSource): Layer {
  return Object.entries(readers).reduce<Layer>(
    (layer, [key, read]) => ({ ...layer, ...read(source, key) }),
    {},
  );
}

function encoding(value: unknown): string {
  const name = encodingNamed(text(value));
  if (!name) throw new InputError(unknownEncoding(value));
  return name;
}

function exclusion(value: unknown): string {
  // A backslash is Windows's separator, unless it escapes a bracket.
  const glob = text(value)
    .replace(/\\(?![()[\]{}])/g, '/')
    .replace(/^(\$\{workspaceFolder\}|\.)\//, '');
  // It would match, and so hide, everything else.
  if (/^!(?!\()/.test(glob))
    throw new InputError(`${glob} starts with !, and exceptions are not supported`);
  return glob;
}

/** A pattern with no folder in it is matched against the file's name alone. */
function matcherOf(written: string, scope: Scope): (file: string) => boolean {
  const rooted = /[\\/]/.test(written) ? resolvePattern(written, scope) : undefined;
  return (file) => {
    const { base, pattern } = rooted ?? { base: path.dirname(file), pattern: written };
    const relative = path.relative(base, file).replaceAll(path.sep, '/');
    return picomatch.isMatch(relative, pattern, { dot: true });
  };
}

function check<T>(schema: z.ZodMiniType<T>, value: unknown, expected: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const fitsUnquoted = typeof value === 'string' && schema.safeParse(parse(value)).success;
  const advice = fitsUnquoted ? '. Remove the quotes' : '';
  throw new InputError(`${JSON.stringify(value)} is not ${expected}${advice}`);
}

function text(value: unknown): string {
  return check(z.string().check(z.regex(/^[^\0]+$/)), value, 'a non-empty string');
}

function scalar(value: unknown): string {
  const schema = z.union([z.string(), z.number(), z.boolean()]);
  return String(check(schema, value, 'a string, a number or a boolean'));
}

function attempt<T>(
  source: SettingSource,
  key: string,
  read: () => T,
  item?: number | string,
): T[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    source.complain(key, error.message, item);
    return [];
  }
}

function single<T>(source: SettingSource, key: string, read: (value: unknown) => T): T | undefined {
  const value = source.get(key);
  if (value === undefined || value === null) return undefined;
  return attempt(source, key, () => read(value))[0];
}

function singlePath(source: SettingSource, key: string): string | undefined {
  return single(source, key, (value) =>
    value === '' ? undefined : resolvePath(text(value), source),
  );
}

function list<T>(source: SettingSource, key: string, read: (item: unknown) => T): T[] | undefined {
  const items = single(source, key, (value) => check(z.array(z.unknown()), value, 'a list'));
  return items?.flatMap((item, index) => attempt(source, key, () => read(item), index));
}

type ReadPair<T> = (name: string, value: unknown) => T;

function table<T>(source: SettingSource, key: string, read: ReadPair<T>): T[] {
  const shape = z.record(z.string(), z.unknown());
  const pairs = Object.entries(single(source, key, (all) => check(shape, all, 'an object')) ?? {});
  return pairs.flatMap(([name, value]) => attempt(source, key, () => read(name, value), name));
}

function record<T>(source: SettingSource, key: string, read: ReadPair<T>): Record<string, T> {
  return Object.fromEntries(
    table(source, key, (name, value) => [name, read(name, value)] as const),
  );
}
