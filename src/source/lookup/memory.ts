// Tells how a type holds its data, and what a function with no body in sight returns.
import { libraryMemory } from '../apis/memory';
import { apiTable, runtimeMemory } from '../apis/onnxruntime-loans';
import { apiNamespace } from '../apis/onnxruntime-spelling';
import type { MemoryRow } from '../apis/rows';
import { cached } from '../cached';
import { plainType, type TypeName, typeWith, type Unit } from '../syntax/syntax';
import type { Program, Viewpoint } from './program';
import type { Type } from './types';

/** A template's parameter, a macro or a C typedef, any of which may stand for a pointer. */
const placeholder = /^([A-Z0-9_]+|T[A-Z]\w*|\w*[a-z](T|Type)|\w+_(t|type)|auto|decltype.*)$/;

export function memoryOf(
  program: Program,
  { name, qualifiers, array, pointers }: TypeName,
  resolved: Type,
  from: Viewpoint,
): MemoryRow | undefined {
  if (array) return { keeps: 'inline' };
  if (pointers > 0 || resolved.holding === 'raw') return undefined;
  if (resolved.memory) return resolved.memory;
  if (resolved.kind === 'object' && resolved.holding === 'value') return { keeps: 'heap' };
  const namespace = qualifiers.at(-1) ?? '';
  const isRuntime = () =>
    name === apiTable ||
    namespace === apiNamespace ||
    program.visibleUnits(from.unit).some((unit) => unit.runtimeNamespaces.has(namespace));
  const known =
    runtimeMemory.has(name) && isRuntime()
      ? runtimeMemory.get(name)
      : libraryMemory(name, qualifiers[0]);
  if (known) return known;
  if (resolved.kind === 'scalar') return { keeps: 'inline' };
  // A struct of C has no destructor, so what its members point at outlives it.
  const isOpaque =
    resolved.kind === 'unknown' &&
    namespace !== apiNamespace &&
    !from.unit.source.path.endsWith('.c');
  return isOpaque && !placeholder.test(name) ? { keeps: 'unseen' } : undefined;
}

const prototypes = new WeakMap<Unit, Map<string, TypeName[]>>();
const typeBeforeName = /(?:(\w+)::)?(\w+)\s*(?:<([^;(){}]*)>)?\s*(?:const\s*)?([&*\s]*)$/;
const keywords = /^(return|co_return|new|else|throw|case|do|delete|and|or|not|define)$/;

/** The return type on which all the visible declarations of a function agree. */
export function declaredResult(program: Program, name: string, from: Unit): TypeName | undefined {
  const [first, ...others] = program
    .visibleUnits(from)
    .filter(({ source }) => program.catalog.mentions(source.path, name))
    .flatMap((unit) => {
      const known = cached(prototypes, unit, () => new Map<string, TypeName[]>());
      return cached(known, name, () => resultsIn(unit, name));
    });
  const agrees = (other: TypeName) => JSON.stringify(other) === JSON.stringify(first);
  return others.every(agrees) ? first : undefined;
}

function resultsIn({ parsable }: Unit, name: string): TypeName[] {
  if (!/^\w+$/.test(name)) return [];
  return [...parsable.matchAll(new RegExp(`(?<=[\\s&*])${name}\\s*\\(`, 'g'))].flatMap((match) => {
    const before = parsable.slice(Math.max(0, match.index - 80), match.index);
    const head = before.slice(before.search(/[^;{}]*$/));
    const [, namespace, type, inner, marks = ''] = /[=(]/.test(head)
      ? []
      : (typeBeforeName.exec(head) ?? []);
    if (!type || keywords.test(type) || /\breturn\b/.test(head)) return [];
    const [, innerNamespace, element, star] =
      /^(?:const )?(?:(\w+)::)?(\w+)\s*(\*)?/.exec(inner ?? '') ?? [];
    const elements = element ? [named(element, innerNamespace, star)] : [];
    return typeWith(named(type, namespace, marks), { arguments: elements });
  });
}

function named(name: string, namespace: string | undefined, marks = ''): TypeName {
  const type = plainType(name, namespace ? [namespace] : []);
  return typeWith(type, { pointers: Number(marks.includes('*')), reference: marks.includes('&') });
}
