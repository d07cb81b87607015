// Reads back what `opvet inspect --format json` wrote, in this release or an earlier one.
import { closeSync, constants, openSync, readFileSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { severities } from '../../data/finding';
import type { Finding } from '../../data/finding';
import { InputError, messageOf } from '../../data/input-error';
import type { Library } from '../../data/library';
import { profileOf } from '../../runtimes/identify';
import { described } from '../load/listing';
import { decodeSource } from '../source/source-text';
import type { BuiltLibrary } from './build';

const largestBytes = 256 * 2 ** 20;

const texts = z.array(z.string());
const listOf = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), []);
const attributeType = z.enum(['float', 'int', 'string', 'floats', 'ints', 'tensor']);
const argument = z.object({
  type: z.string(),
  arity: z.enum(['required', 'optional', 'variadic']),
  minimum: z.optional(z.int()),
  homogeneous: z.optional(z.boolean()),
});

const savedOperator = z.looseObject({
  id: z.optional(z.string()),
  name: z.string(),
  domain: z.optional(z.string()),
  inputs: z.optional(z.array(argument)),
  outputs: z.optional(z.array(argument)),
  attributes: z.optional(
    z.array(
      z.object({
        name: z.string(),
        type: attributeType,
        required: z.boolean(),
        otherTypes: z.optional(z.array(attributeType)),
      }),
    ),
  ),
  unknownAttributes: z.optional(
    z.object({
      reason: z.string(),
      seen: listOf(z.object({ name: z.string(), type: attributeType })),
    }),
  ),
});

const savedLibrary = z.object({
  path: z.string(),
  kind: z.string(),
  status: z.enum(['loaded', 'not-loaded', 'failed', 'crashed', 'timed-out']),
  runtime: z.optional(z.string()),
  domains: listOf(z.string()),
  operators: z.array(savedOperator),
  partitioners: listOf(
    z.object({
      name: z.string(),
      strategies: z.array(
        z.object({
          name: z.string(),
          operator: z.optional(z.string()),
          selects: z._default(z.boolean(), true),
        }),
      ),
    }),
  ),
  passes: listOf(z.object({ name: z.string() })),
  sections: listOf(z.object({ title: z.string(), items: z.array(z.object({ name: z.string() })) })),
  gpuArchitectures: z.optional(texts),
  oldestHosts: z.optional(
    z.array(
      z.object({
        name: z.string(),
        version: z.string(),
        alias: z.optional(z.string()),
        cause: z.string(),
      }),
    ),
  ),
  unknownOldestHost: z.optional(z.string()),
  notes: listOf(z.string()),
  messages: listOf(z.string()),
});

const savedReport = z.object({
  libraries: z.array(savedLibrary),
  hidden: z._default(z.number(), 0),
  findings: listOf(
    z.object({
      // A later release may have more rules.
      rule: z.string(),
      key: z._default(z.string(), ''),
      severity: z.enum(severities),
      message: z.string(),
      location: z.object({ path: z.string() }),
    }),
  ),
});

type SavedFinding = z.infer<typeof savedReport>['findings'][number];

/** Empty if it cannot be read. Whoever reads it whole names the cause. */
function startOf(file: string): string {
  try {
    const start = Buffer.alloc(256);
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    readSync(descriptor, start);
    closeSync(descriptor);
    return decodeSource(start).trimStart();
  } catch {
    return '';
  }
}

/** Whether a file is meant as a listing, and not as a library. It may have any name. */
export const isSavedListing = (file: string) =>
  /\.json$/i.test(file) || startOf(file).startsWith('{');

/** For picking listings from other JSON files. */
export const looksLikeListing = (file: string) =>
  /"schemaVersion":\s*1,\s*"libraries":\s*\[\s*\{/.test(startOf(file));

const notListing = (file: string, why: string) =>
  new InputError(
    `${file} is not a saved listing: ${why}. Save one with "opvet inspect --format json --output FILE".`,
  );

function jsonIn(file: string): unknown {
  try {
    if (statSync(file).size > largestBytes)
      throw new Error(`it is larger than ${largestBytes / 2 ** 20} MB`);
    const text = decodeSource(readFileSync(file));
    if (text.trim() === '') throw new Error('it is empty');
    return JSON.parse(text);
  } catch (error) {
    throw notListing(
      file,
      error instanceof SyntaxError ? `it is not whole JSON (${error.message})` : messageOf(error),
    );
  }
}

function parsed<T>(
  file: string,
  schema: z.ZodMiniType<T>,
  value: unknown,
  within: PropertyKey[] = [],
): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const place = [...within, ...(result.error.issues[0]?.path ?? [])].map(String).join('.');
  throw notListing(
    file,
    place ? `"${place}" is missing or has another form` : 'it is not an object',
  );
}

async function libraryOf(
  file: string,
  saved: z.infer<typeof savedLibrary>,
  index: number,
): Promise<Library> {
  const profile = profileOf(saved.kind);
  if (!profile && saved.status === 'loaded')
    throw new InputError(
      `${file} lists a plugin of the kind "${saved.kind}", which this Opvet does not know. Update it.`,
    );
  const own = (await profile?.comparer?.())?.savedOperator;
  const operators = saved.operators.map((operator, at) => {
    if (own) parsed(file, own, operator, ['libraries', index, 'operators', at]);
    const { id, name, domain, inputs, outputs, attributes, unknownAttributes, ...details } =
      operator;
    const listed = { name, domain, inputs, outputs, attributes, unknownAttributes, details };
    return { ...described(listed, saved.kind), ...(id !== undefined && { id }) };
  });
  return { ...saved, operators };
}

export async function readSavedListing(file: string): Promise<BuiltLibrary[]> {
  const json = jsonIn(file);
  const { schemaVersion } = parsed(file, z.object({ schemaVersion: z.number() }), json);
  if (schemaVersion !== 1)
    throw new InputError(
      `${file} has format ${schemaVersion}, and this Opvet reads format 1. Update it.`,
    );
  const report = parsed(file, savedReport, json);
  if (report.libraries.length === 0) throw notListing(file, 'it has no library');

  const savedIn = path.resolve(file);
  const libraries = await Promise.all(
    report.libraries.map((each, index) => libraryOf(file, each, index)),
  );
  const paths = new Set(libraries.map((library) => library.path));
  // A finding on a line of source starts with its library's name.
  const isAbout = ({ path: own }: Library, { location, message }: SavedFinding) =>
    paths.has(location.path)
      ? location.path === own
      : paths.size === 1 || message.startsWith(`${path.win32.basename(own)} `);
  return libraries.map((library) => ({
    library,
    findings: report.findings
      .filter((finding) => isAbout(library, finding))
      .map((finding) => ({ ...finding, location: { path: savedIn }, related: [] }) as Finding),
    savedIn,
    isFirstFormat: library.oldestHosts === undefined,
    hidesFindings: report.hidden > 0,
  }));
}
