// What runs could come to from some definitions, told from names alone and with no body parsed.
// It errs only towards more: a name leads to all that it could mean.
import { once } from '../cached';
import { wordsIn } from '../read/mask';
import {
  type Alias,
  type ClassDefinition,
  type FunctionDefinition,
  type Global,
  isConstructor,
  type TypeName,
  type Unit,
} from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Program } from './program';

export type Definition = FunctionDefinition | ClassDefinition | Global | Alias;

/** What a definition says itself. For a class, that leaves its methods out. */
export interface Wording {
  unit: Unit;
  words: ReadonlySet<string>;
  spans: Span[];
}

/** The nearest come first. A method counts once both its class and its name have come up. */
export function* reachedFrom(program: Program, starts: Definition[]): Generator<Wording> {
  const found = new Set(starts);
  const names = new Set<string>();
  for (const definition of found) {
    const wording = wordingOf(definition);
    yield wording;
    const owner = 'body' in definition && program.classOf(definition);
    if (owner) found.add(owner);
    for (const method of 'fields' in definition ? program.methods(definition) : [])
      if (names.has(method.name) || needsNoName(method)) found.add(method);
    for (const word of wording.words) {
      names.add(word);
      for (const each of dataNamed(program, word, wording.unit)) found.add(each);
      for (const each of program.everywhere('functions', word))
        if (mayCall(program, wording, each, found)) found.add(each);
    }
  }
}

function needsNoName(method: FunctionDefinition): boolean {
  return isConstructor(method) || /^(~|operator\b)/.test(method.name);
}

function mayCall(
  program: Program,
  { unit, words }: Wording,
  callee: FunctionDefinition,
  found: Set<Definition>,
): boolean {
  const owner = program.classOf(callee);
  if (!owner)
    return (
      isIncluded(program, callee, unit) || (!callee.isStatic && program.mayServe(callee.unit, unit))
    );
  if (found.has(owner)) return true;
  // A static method is found by its full name, even where the header of its class is not.
  const isNamedInFull = words.has(owner.name) && !isConstructor(callee);
  return isNamedInFull && program.included('classes', owner.name, unit).length === 0;
}

/** The types and globals of a name. A global that is declared here may be defined in any file. */
function dataNamed(program: Program, name: string, from: Unit): Definition[] {
  const isGlobal = program.included('globals', name, from).length > 0;
  return [
    ...program.included('classes', name, from),
    ...program.included('aliases', name, from),
    ...(isGlobal ? program.everywhere('globals', name) : []),
  ];
}

function isIncluded({ catalog }: Program, { unit }: Definition, from: Unit): boolean {
  return catalog.closure(from.source.path).has(unit.source.path);
}

const wordingOf = once((definition: Definition): Wording => {
  const { unit } = definition;
  const { types, values, spans } = partsOf(definition);
  const words = new Set(values);
  const add = ({ name, qualifiers, arguments: inner }: TypeName): void => {
    for (const each of [name, ...qualifiers]) words.add(each);
    inner.forEach(add);
  };
  types.forEach(add);
  return { unit, words, spans };
});

/** The types that it is declared with, the words of its code, and where all that is written. */
function partsOf(definition: Definition): {
  types: TypeName[];
  values: Iterable<string>;
  spans: Span[];
} {
  if ('body' in definition) {
    const { returns, parameters, words, head, body } = definition;
    const types = [...(returns ? [returns] : []), ...parameters.map(({ type }) => type)];
    return { types, values: words, spans: [head, body] };
  }
  const variables =
    'fields' in definition ? definition.fields : 'storage' in definition ? [definition] : [];
  const code = variables.map(({ initial }) =>
    initial ? definition.unit.parsable.slice(initial.span.start, initial.span.end) : '',
  );
  return {
    types: [
      ...('bases' in definition ? definition.bases : [definition.type]),
      ...variables.map(({ type }) => type),
    ],
    values: wordsIn(code.join(' ')),
    spans: variables.flatMap(({ initial }) => initial?.span ?? []),
  };
}
