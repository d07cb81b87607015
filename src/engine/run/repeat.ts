// The command that makes a run again.
import path from 'node:path';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import { isWithin } from '../../data/paths';
import type { AttributeValue } from '../../data/run';
import { defaultTimeoutSeconds } from '../../data/settings';
import type { LoadSettings } from '../../data/settings';
import { shellWords } from '../../data/shell-words';
import { argumentOf } from '../../tensors/spec';

/** A path as it is typed in the project's folder. */
export function typedPath(file: string, { folders: [folder] = [] }: LoadSettings): string {
  const short = folder && isWithin(folder, file) ? path.relative(folder, file) || '.' : file;
  return short.startsWith('-') ? `.${path.sep}${short}` : short;
}

/** `words` say what is run. */
export function runCommand(libraries: string[], settings: LoadSettings, words: string[]): string {
  const { flags } = settings;
  const {
    runtime,
    searchPaths = [],
    entry,
    timeoutSeconds = defaultTimeoutSeconds,
  } = flags ?? settings;
  const typed = (file: string) => typedPath(file, settings);
  return shellWords([
    'opvet',
    'run',
    ...libraries.map(typed),
    ...(flags?.config === false ? ['--no-config'] : []),
    ...(flags?.config ? ['--config', typed(flags.config)] : []),
    ...(runtime === undefined ? [] : ['--runtime', typed(runtime)]),
    ...searchPaths.flatMap((folder) => ['--search-path', typed(folder)]),
    ...(entry === undefined ? [] : ['--entry', entry]),
    ...(timeoutSeconds === defaultTimeoutSeconds ? [] : ['--timeout', String(timeoutSeconds)]),
    ...words,
  ]);
}

function attributeText(attribute: AttributeValue, operator: Operator): string {
  const isAsked = operator.attributes?.some(({ name }) => name === attribute.name);
  const lead = isAsked ? '' : `${attribute.type}:`;
  if (attribute.type === 'tensor') return lead + argumentOf(attribute.value);
  const { value } = attribute;
  if (typeof value === 'string')
    return lead + (/^\w+$/.test(value) ? value : JSON.stringify(value));
  return lead + (Array.isArray(value) ? `[${value.join(',')}]` : String(value));
}

/** The words for an operator, whose attributes are already text. */
export function operatorWords(
  operator: Operator,
  attributes: [name: string, text: string][],
  outputCount: number,
): string[] {
  return [
    '--op',
    qualifiedName(operator),
    ...attributes.flatMap(([name, text]) => ['--attr', `${name}=${text}`]),
    ...(outputCount === operator.outputs?.length ? [] : ['--output-count', String(outputCount)]),
  ];
}

/** The command for an operator with these attributes, to which the inputs are still to be added. */
export function repeatOf(
  library: string,
  settings: LoadSettings,
  operator: Operator,
  attributes: AttributeValue[],
  outputCount: number,
): string {
  const texts = attributes.map((each): [string, string] => [
    each.name,
    attributeText(each, operator),
  ]);
  return runCommand([library], settings, operatorWords(operator, texts, outputCount));
}
