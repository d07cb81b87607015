// Whether a file may be written, asked before the work whose result it is to hold.
import { accessSync, closeSync, constants, existsSync, fstatSync, openSync } from 'node:fs';
import { readSync, realpathSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { casesFileEnding } from '../../data/case';
import { InputError, messageOf } from '../../data/input-error';
import { decodeSource, isSourceFile } from '../source/source-text';
import { fileKind } from './file-kind';

const otherSource =
  /\.(py|sh|rs|go|java|cs|mm?|hip|cl|inc|cmake|proto)$|^(CMakeLists\.txt|Makefile)$/;
/** No report has one of these, and nearly every binary format starts with some. */
const controlCharacter = /[^\t-\r -\uffff]/;

/** What must not be replaced, by its name or by how its text starts. */
const keptKinds: [kind: string, fits: (name: string, start: string) => boolean][] = [
  ['a source file', (name) => isSourceFile(name) || otherSource.test(name)],
  ['a library', (name) => /\.(so(\.\d+)*|dylib|dll|pyd)$/i.test(name)],
  ['a model', (name) => /\.(onnx|ort|onnxtxt|pbtxt|textproto)$/i.test(name)],
  ['a cases file', (name) => name.endsWith(casesFileEnding)],
  ['a settings file', (name) => name === 'opvet.json' || name === '.gitignore'],
  ['a script', (_, start) => start.startsWith('#!')],
  ['a library or a program', (_, start) => /^(\p{Cc}ELF|!<arch>)/u.test(start)],
  ['a binary file', (_, start) => controlCharacter.test(stripVTControlCharacters(start))],
];

/** The same for every name of one regular file. A number is a descriptor. */
function identityOf(file: string | number): string | undefined {
  try {
    const options = { bigint: true } as const;
    const stats = typeof file === 'number' ? fstatSync(file, options) : statSync(file, options);
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

/** Through symbolic and hard links, and any spelling of a path. */
export function isAmong(file: string, others: (string | number)[]): boolean {
  const identity = identityOf(file);
  return identity !== undefined && others.some((other) => identityOf(other) === identity);
}

function startOf(descriptor: number): string {
  const bytes = Buffer.alloc(512);
  return decodeSource(bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0)));
}

function keptKindOf(file: string): string | undefined {
  const names = [file, realpathSync.native(file)].map((each) => path.basename(each));
  const descriptor = openSync(file, 'r');
  try {
    const start = startOf(descriptor);
    return keptKinds.find(([, fits]) => names.some((name) => fits(name, start)))?.[0];
  } finally {
    closeSync(descriptor);
  }
}

function whyKept(file: string, inputs: (string | number)[]): string | undefined {
  if (fileKind(file) !== 'file') return undefined;
  if (isAmong(file, inputs)) return 'it is an input of this command';
  const kind = keptKindOf(file);
  return kind && `it is ${kind}`;
}

/** Only a real attempt tells of a read-only disk, a name that is too long, or a link that leads nowhere. */
function tryWriting(file: string): void {
  const kind = fileKind(file);
  if (kind === 'folder') throw new Error('it is a folder. Name a file.');
  if (!existsSync(path.dirname(file))) throw new Error(`there is no folder ${path.dirname(file)}.`);
  // Opening a pipe would wait for its reader, and closing it would end that reader.
  if (kind === 'other') accessSync(file, constants.W_OK);
  else closeSync(openSync(file, 'a'));
  if (kind === undefined && fileKind(file) === 'file') rmSync(realpathSync.native(file));
}

/** Throws an InputError unless `file` can be written with nothing lost. `doing` is such as `write the report`. */
export function checkOutputFile(file: string, doing: string, inputs: (string | number)[]): void {
  try {
    if (file === '') throw new Error('the name is empty.');
    const why = whyKept(file, inputs);
    if (why) throw new Error(`${why}, and would be lost. Name another file.`);
    tryWriting(file);
  } catch (error) {
    throw new InputError(`Cannot ${doing} to ${file || '""'}: ${messageOf(error)}`);
  }
}
