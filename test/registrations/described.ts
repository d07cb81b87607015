// Libraries that register whatever is described to them. They are copies of one compiled plugin.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { arities, customOpFields, elementCode } from '../../src/runtimes/onnxruntime/abi';
import { compileLibrary } from '../support/compile';
import { scratchFolder } from '../support/scratch';

const folder = scratchFolder();
const compiled = compileLibrary(readFileSync(path.join(__dirname, 'plugin.c'), 'utf8'), {
  folder,
  flags: ['-ldl', '-Wno-unused-result'],
});
let files = 0;

export function saved(content, extension) {
  const file = path.join(folder, `${files++}${extension}`);
  writeFileSync(file, content);
  return file;
}

/** What a plain operator leaves NULL. */
export const extras = [
  'CreateKernelV2',
  'KernelComputeV2',
  'InferOutputShapeFn',
  'GetMayInplace',
  'GetAliasMap',
];

/** `float` is required, `float?` optional and `float...` variadic. A type may be a number. */
export function argumentOf(text) {
  const [, type, mark] = /^(-?\w+)(.*)/.exec(text);
  return { type, arity: { '': 'required', '?': 'optional', '...': 'variadic' }[mark] };
}

function sideWords(list, { minimum = 1, isAlike = true }, memory = []) {
  const each = list
    .map(argumentOf)
    .flatMap(({ type, arity }, index) => [
      elementCode(type),
      arities.indexOf(arity),
      memory[index] ?? 0,
    ]);
  return [list.length, minimum, Number(isAlike), ...each];
}

/** It `has` some of the extras, and `lacks` other functions. `words` are numbers in place of functions. */
function lineOf({ inputs = ['float'], outputs = ['float'], has = [], lacks = [], ...rest }) {
  const { domain = 'test', name = 'Op', provider = 'CPUExecutionProvider' } = rest;
  const { version = 14, start = 1, end = 2 ** 31 - 1, memory, words } = rest;
  const nulls = [...extras.filter((each) => !has.includes(each)), ...lacks];
  const written = { ...Object.fromEntries(nulls.map((field) => [field, 0])), ...words };
  return [
    ...[domain, name, provider, version, start, end],
    ...sideWords(inputs, rest, memory),
    ...sideWords(outputs, rest),
    ...Object.entries(written).flatMap(([field, word]) => [customOpFields[field].offset, word]),
    '0\n',
  ].join(' ');
}

export async function libraryWith(operators) {
  const library = saved(operators.map(lineOf).join(''), '.so.txt').replace(/\.txt$/, '');
  copyFileSync(await compiled, library);
  return library;
}
