// Queue a debugger's launch configuration into the program that it would start.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { parseEnv } from 'node:util';
import * as z from 'zod/mini';
import { InputError } from '../../data/input-error';
import type { Program } from '../../engine';
import { splitAssignment, splitWords } from './command-line';
import { createExpander } from './launch-variables';
import type { LaunchScope } from './launch-variables';

export interface Launch extends Pick<Program, 'command' | 'cwd' | 'environment'> {
  preLaunchTask?: string;
}

const pythonTypes = ['debugpy', 'python'];
const nativeTypes = ['cppdbg', 'cppvsdbg', 'lldb', 'lldb-dap', 'gdb'];

const heading = z.looseObject({
  name: z.string(),
  type: z.enum([...nativeTypes, ...pythonTypes]),
  request: z.literal('launch'),
});

export type LaunchConfiguration = z.infer<typeof heading>;

const text = z.optional(z.string());
const words = z.optional(z.union([z.string(), z.array(z.string())]));
const fields = z.object({
  program: text,
  args: words,
  cwd: text,
  env: z.nullish(z.union([z.array(z.string()), z.record(z.string(), z.nullable(z.string()))])),
  environment: z.optional(z.array(z.object({ name: z.string(), value: z.string() }))),
  envFile: text,
  preLaunchTask: z.nullish(z.string()),
  // The Native Debug extension's names for program and args.
  target: text,
  arguments: words,
  python: text,
  pythonArgs: words,
  module: text,
});

type Fields = z.infer<typeof fields>;
type Expand = (text: string) => Promise<string>;

/** Those that start a program of a kind that Opvet can watch. */
export function traceableIn(configurations: unknown): LaunchConfiguration[] {
  if (!Array.isArray(configurations)) return [];
  return configurations.flatMap((each) => heading.safeParse(each).data ?? []);
}

export async function launchOf(configuration: LaunchConfiguration, scope: LaunchScope) {
  try {
    return await resolve(configuration, scope);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const cause = error.message.replace(/\.?$/, '.');
    throw new InputError(`Cannot trace "${configuration.name}": ${cause}`);
  }
}

async function resolve(configuration: LaunchConfiguration, scope: LaunchScope): Promise<Launch> {
  // The observer runs only on Linux, so that is the one section that can apply.
  const { data, error } = fields.safeParse(Object.assign({}, configuration, configuration.linux));
  if (!data) throw new InputError(`"${String(error.issues[0]?.path[0])}" has the wrong type`);

  const expand = createExpander(scope);
  const base = scope.folder?.path ?? homedir();
  const cwd = path.resolve(base, await expand(data.cwd ?? '.'));
  const start = pythonTypes.includes(configuration.type)
    ? await pythonCommand(data, expand, scope)
    : [path.resolve(base, await expand(required(data.program ?? data.target)))];
  return {
    command: [...start, ...(await expandWords(data.args ?? data.arguments, expand))],
    cwd,
    environment: await environmentOf(data, expand, base),
    preLaunchTask: data.preLaunchTask ?? undefined,
  };
}

function required(program: string | undefined): string {
  if (!program) throw new InputError('it names no program');
  return program;
}

/** Split first, so that a path with a space in it stays one word. */
async function expandWords(given: Fields['args'] = [], expand: Expand): Promise<string[]> {
  const expanded = [];
  for (const word of typeof given === 'string' ? splitWords(given) : given)
    expanded.push(await expand(word));
  return expanded;
}

async function pythonCommand(given: Fields, expand: Expand, scope: LaunchScope) {
  const interpreter = given.python
    ? await expand(given.python)
    : await scope.command('python.interpreterPath');
  const subject = given.module ? ['-m', given.module] : [required(given.program)];
  return [
    typeof interpreter === 'string' ? interpreter : 'python3',
    ...(await expandWords(given.pythonArgs, expand)),
    ...(await expandWords(subject, expand)),
  ];
}

async function environmentOf({ env, environment, envFile }: Fields, expand: Expand, base: string) {
  const variables: Record<string, string | null> = {};
  if (envFile) {
    const file = path.resolve(base, await expand(envFile));
    const content = await readFile(file, 'utf8').catch(() => {
      throw new InputError(`its envFile ${file} cannot be read`);
    });
    Object.assign(variables, parseEnv(content));
  }
  const pairs = [
    ...(environment ?? []).map(({ name, value }) => [name, value] as const),
    ...(Array.isArray(env) ? env.map(splitAssignment) : Object.entries(env ?? {})),
  ];
  for (const [name, value] of pairs) variables[name] = value && (await expand(value));
  return variables;
}
