import type { ThreadState } from '../../data/source-facts';
import { memberNeeds, otherDependentClasses } from '../apis/onnxruntime';
import { apiNamespace, releasePrefix } from '../apis/onnxruntime-spelling';
import { traitsOf } from '../apis/queries';
import { deviceRelease } from '../apis/system';
import { destructionOf, isEmptiedByHand } from '../lookup/clean-up';
import { insideOf, type Program, type Viewpoint } from '../lookup/program';
import { membersOf, ownedBy, resolveType } from '../lookup/types';
import type { ClassDefinition, Global, TypeName, Unit, Variable } from '../syntax/syntax';
import { locate } from '../syntax/text';
import { expressionsIn, nameOf, variablesIn } from '../syntax/walk';
import { isPlugin } from './plugin-hooks';

type Need = Pick<ThreadState, 'needs' | 'destructorAt'>;

/** How many members and template arguments deep a need is looked for. */
const deepestHolder = 3;

/** Thread-local variables that, when their thread ends, reach for something that may be gone. */
export function threadStateFacts(program: Program, unit: Unit): ThreadState[] {
  const declared: [Variable, Viewpoint][] = [
    ...unit.globals
      .filter((global) => global.storage === 'thread' && !isDefinedElsewhere(program, global))
      .map((global): [Variable, Viewpoint] => [global, global]),
    ...unit.functions
      .filter(({ words, form }) => form === 'function' && words.has('thread_local'))
      .flatMap((each) =>
        variablesIn(program.bodyOf(each)).map((variable): [Variable, Viewpoint] => [
          variable,
          each,
        ]),
      ),
  ];
  return declared.flatMap(([variable, from]) => {
    if (variable.storage !== 'thread') return [];
    const inPlugin = isPlugin(program, unit);
    const need = needOf(program, writtenType(variable), from, 0);
    if (!need || (need.needs === 'owner' && !inPlugin && !program.usesRuntime(unit))) return [];
    if (need.needs === 'runtime' && isEmptiedByHand(program, variable)) return [];
    return [
      {
        kind: 'thread-state',
        name: variable.name,
        location: locate(variable.span),
        inPlugin,
        fixes: [],
        ...need,
      },
    ];
  });
}

/** A static member is written twice, and only its definition shows which library it is part of. */
function isDefinedElsewhere(program: Program, { name, qualifiers, scope, unit }: Global): boolean {
  if (qualifiers.length > 0) return false;
  return program
    .everywhere('globals', name)
    .some(
      (other) =>
        other.storage === 'thread' &&
        other.qualifiers.length > 0 &&
        other.scope.join() === scope.join() &&
        program.visibleUnits(other.unit).includes(unit),
    );
}

/** The declared type, or the one that `auto` takes from a call of `make_unique` or a constructor. */
function writtenType({ type, initial }: Variable): TypeName {
  const callee = type.name === 'auto' && initial?.kind === 'call' ? initial.callee : undefined;
  if (callee?.kind !== 'name') return type;
  const name = callee.name.replace(/^make_(unique|shared)$/, '$1_ptr');
  return { ...type, name, qualifiers: callee.qualifiers, arguments: callee.typeArguments };
}

function needOf(
  program: Program,
  written: TypeName,
  from: Viewpoint,
  depth: number,
): Need | undefined {
  if (written.reference || written.pointers > 0 || depth > deepestHolder) return undefined;
  const owned = ownedBy(resolveType(program, written, from));
  if (owned?.definition) return needOfClass(program, owned.definition, depth);
  if (memberNeeds.some(({ dependent }) => dependent === owned?.kind)) return { needs: 'runtime' };
  if (written.qualifiers.includes(apiNamespace) && otherDependentClasses.includes(written.name))
    return { needs: 'runtime' };
  if (written.name === 'weak_ptr') return undefined;
  // A deleter is named among the arguments of its smart pointer.
  if (deviceRelease.test(written.name.replace(/^decltype\(&?/, ''))) return { needs: 'device' };
  return written.arguments
    .map((each) => needOf(program, each, from, depth + 1))
    .find((need) => need);
}

function needOfClass(
  program: Program,
  definition: ClassDefinition,
  depth: number,
): Need | undefined {
  const members = membersOf(program, definition);
  const pointers = members
    .filter(({ type }) => type.holding === 'raw')
    .map(({ field }) => field.name);
  for (const each of destructionOf(program, definition)) {
    const destructorAt = locate(each.span);
    if ([...each.words].some((word) => deviceRelease.test(word)))
      return { needs: 'device', destructorAt };
    const parts = expressionsIn(program.bodyOf(each));
    const isOwn = (name: string) =>
      parts.some(
        (part) =>
          part.kind === 'unary' && part.operator === 'delete' && nameOf(part.operand) === name,
      );
    const followed = parts.flatMap((part) =>
      part.kind === 'member' && !part.name.startsWith(releasePrefix) ? nameOf(part.object) : [],
    );
    if (followed.some((name) => pointers.includes(name) && !isOwn(name)))
      return { needs: 'owner', destructorAt };
  }
  // An object with its own hold on what is process-wide is whole.
  if (members.some(({ type }) => traitsOf(ownedBy(type)?.kind).processWide)) return undefined;
  return members
    .map(({ field, owner }) => needOf(program, field.type, insideOf(owner), depth + 1))
    .find((need) => need);
}
