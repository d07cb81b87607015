// Resolves written types, and the bases and members of classes.
import type { Resource } from '../../data/source-facts';
import { apiNamespace, viewPrefix } from '../apis/onnxruntime-spelling';
import { resourceByClass, resourceByHandle } from '../apis/queries';
import type { MemoryRow } from '../apis/rows';
import { cached } from '../cached';
import { type ClassDefinition, type Field, type TypeName, typeWith } from '../syntax/syntax';
import { memoryOf } from './memory';
import { insideOf, type Program, remembered, type Viewpoint } from './program';
import { isReference } from './references';

/** A type, with aliases seen through, as far as it bears on who ends what. */
export interface Type {
  /** `object` is a class of the project. `unknown` also stands for `auto`. */
  kind: Resource | 'object' | 'container' | 'scalar' | 'unknown';
  holding: 'value' | 'unique' | 'shared' | 'raw';
  definition?: ClassDefinition;
  /** What a pointer points at, or a container holds. */
  element?: Type;
  /** How it holds data that can be pointed into. Absent for a pointer, and where it is not known. */
  memory?: MemoryRow;
}

/** It has every field from the start, so that all types have one shape in V8. */
export function newType(
  kind: Type['kind'],
  holding: Type['holding'] = 'value',
  { definition, element, memory }: Partial<Type> = {},
): Type {
  return { kind, holding, definition, element, memory };
}

export function withMemory(type: Type, memory: MemoryRow | undefined): Type {
  const copy = newType(type.kind, type.holding, type);
  copy.memory = memory;
  return copy;
}

export const unknownType = newType('unknown');
export const scalarType = newType('scalar');

export function isUnknown({ kind, holding }: Type): boolean {
  return kind === 'unknown' && holding === 'value';
}

/** Aliases may refer to each other without end. */
const deepestType = 8;

const scalars =
  /^(void|bool|char|int|float|double|size_t|u?int\d+_t|weak_ptr|reference_wrapper|span|H(MODULE|INSTANCE|ANDLE))$/;
const containers =
  /^(vector|list|deque|array|queue|stack|pair|tuple|(unordered_|flat_hash_)?(multi)?(map|set)|InlinedVector)$/;

export function resolveType(program: Program, written: TypeName, from: Viewpoint, depth = 0): Type {
  return cached(program.resolvedTypes, written, () => {
    const type = resolveAfresh(program, written, from, depth);
    const memory = memoryOf(program, written, type, from);
    return memory ? withMemory(type, memory) : type;
  });
}

function resolveAfresh(program: Program, written: TypeName, from: Viewpoint, depth: number): Type {
  const resolve = (type: TypeName | undefined, viewpoint = from) =>
    type && depth < deepestType ? resolveType(program, type, viewpoint, depth + 1) : unknownType;
  const {
    name,
    qualifiers,
    arguments: [first],
  } = written;

  if (written.array) return containerOf(resolve(typeWith(written, { array: false })));
  if (written.pointers > 0)
    return pointerTo(resolve(typeWith(written, { pointers: written.pointers - 1 })), 'raw');
  if (name === 'auto') return unknownType;
  if (scalars.test(name)) return scalarType;
  if (/^(unique_ptr|optional|scoped_ptr|QScopedPointer|TUniquePtr)$/.test(name))
    return pointerTo(resolve(first), 'unique');
  if (/^(shared_ptr|QSharedPointer|TSharedPtr)$/.test(name))
    return pointerTo(resolve(first), 'shared');
  if (first && containers.test(name)) {
    return containerOf(resolve(/map|pair/.test(name) ? written.arguments[1] : first));
  }

  const handle = resourceByHandle.get(name);
  if (handle) return newType(handle);
  const [alias] = program.visible('aliases', name, qualifiers, from);
  const [definition] = program.visible('classes', name, qualifiers, from);
  if (definition) return newType('object', 'value', { definition });
  const runtime = runtimeType(program, written, from);
  if (runtime || !alias) return runtime ?? unknownType;
  const aliased = resolve(alias.type, alias);
  // An alias template for a smart pointer points at its first argument.
  const isTemplate =
    first && aliased.holding !== 'value' && aliased.element && isUnknown(aliased.element);
  return isTemplate ? pointerTo(resolve(first), aliased.holding) : aliased;
}

function runtimeType(
  program: Program,
  { name, qualifiers }: TypeName,
  from: Viewpoint,
): Type | undefined {
  const owning = name.replace(viewPrefix, '');
  const kind = resourceByClass.get(owning);
  if (!kind) return undefined;
  const namespace = qualifiers.at(-1) ?? '';
  const isRuntime =
    qualifiers.includes(apiNamespace) ||
    program
      .visibleUnits(from.unit)
      .some(({ runtimeNamespaces }) => runtimeNamespaces.has(namespace));
  return isRuntime ? newType(kind, owning === name ? 'value' : 'raw') : undefined;
}

export function pointerTo(element: Type, holding: Type['holding']): Type {
  const direct = element.holding === 'value';
  return newType(direct ? element.kind : 'scalar', holding, {
    definition: element.definition,
    element,
    memory: holding === 'raw' ? undefined : { keeps: holding === 'shared' ? holding : 'heap' },
  });
}

export function containerOf(element: Type): Type {
  return newType('container', 'value', { element });
}

/** Whether a variable of this type ends what it holds. */
export function isOwning({ kind, holding }: Type): boolean {
  return holding === 'value' ? kind !== 'scalar' && kind !== 'unknown' : holding !== 'raw';
}

/** What a type ends, looking through smart pointers and containers. */
export function ownedBy(type: Type): Type | undefined {
  if (!isOwning(type)) return undefined;
  return type.element ? ownedBy(type.element) : type;
}

export function basesOf(program: Program, definition: ClassDefinition): ClassDefinition[] {
  return definition.bases.flatMap(
    (base) => resolveType(program, base, definition).definition ?? [],
  );
}

/** A class and its bases, most derived first. */
export function lineageOf(
  program: Program,
  definition: ClassDefinition,
): readonly ClassDefinition[] {
  return cached(program.lineages, definition, () => {
    const lineage = new Set([definition]);
    for (const each of lineage)
      for (const base of basesOf(program, each).reverse()) lineage.add(base);
    return [...lineage];
  });
}

export interface Member {
  field: Field;
  owner: ClassDefinition;
  type: Type;
}

/** The data members of a class and its bases, in the order in which they are built. */
export const membersOf = remembered((program, definition: ClassDefinition): readonly Member[] =>
  lineageOf(program, definition)
    .toReversed()
    .flatMap((owner) => owner.fields.map((field) => memberOf(program, owner, field))),
);

export function memberOf(program: Program, owner: ClassDefinition, field: Field): Member {
  const from = insideOf(owner);
  const type = resolveType(program, field.type, from);
  return {
    field,
    owner,
    type: isReference(program, field.type, from) ? pointerTo(type, 'raw') : type,
  };
}
