// Resolves a name to the cell of its declaration.
import { traitsOf } from '../apis/queries';
import { cached } from '../cached';
import { isOwning, newType, resolveType, type Type, unknownType } from '../lookup/types';
import {
  type ExpressionOf,
  type Global,
  plainType,
  seenFrom,
  type TypeName,
  typeWith,
  type Variable,
} from '../syntax/syntax';
import { type Cell, newCell } from './cells';
import { initialiseFrom } from './construction';
import { declaredMember } from './members';
import { constant, newUnknown } from './new-values';
import { drop } from './ownership';
import { frameWith, newScope, refers, type Run, type Scope } from './run';

export function localCell(run: Run, name: string): Cell | undefined {
  for (let scope: Scope | undefined = run.frame.scope; scope; scope = scope.parent) {
    const cell = scope.names.get(name);
    if (cell) return cell;
  }
  return undefined;
}

export function declaredCell(run: Run, name: string, qualifiers: string[]): Cell | undefined {
  const { self, definition } = run.frame;
  const near =
    qualifiers.length === 0
      ? (localCell(run, name) ?? (self && declaredMember(run, self, name)))
      : undefined;
  if (near) return near;
  const visible = run.program.visible('globals', name, qualifiers, definition);
  const global = definitionAmong(run, visible);
  return global && globalCell(run, global);
}

/** A name with no declaration in sight: a constant by its spelling, or else something outside. */
export function undeclaredCell(run: Run, name: string): Cell {
  return cached(run.undeclared, name, (): Cell => {
    const symbolic = /^([A-Z][A-Z0-9_]+|k[A-Z]\w*)$/.test(name);
    const cell = newCell(unknownType, 'outside');
    cell.value = newUnknown({ key: name, symbolic });
    return cell;
  });
}

/** Goes from an `extern`, or a static member's declaration, to the definition. */
function definitionAmong(run: Run, visible: Global[]): Global | undefined {
  const [first] = visible;
  if (!first) return undefined;
  const compiled = visible.filter(({ guard }) => run.path.holds(guard));
  const candidates = compiled.length > 0 ? compiled : visible;
  const defined =
    candidates.find(({ initial }) => initial) ??
    candidates.find(({ storage }) => storage !== 'extern');
  const isDeclaration =
    !defined || (!defined.initial && defined.scope.length > 0 && defined.storage === 'static');
  if (!isDeclaration) return defined;
  const elsewhere = run.program
    .everywhere('globals', first.name)
    .filter(({ storage, scope }) => storage === 'automatic' && scope.at(-1) === first.scope.at(-1));
  return elsewhere.length === 1 ? elsewhere[0] : (defined ?? first);
}

export function globalCell(run: Run, global: Global): Cell {
  const known = run.statics.get(global);
  if (known) return known;
  const outer = run.frame;
  const definition = seenFrom(outer.definition, global.unit, global.scope);
  run.frame = frameWith(outer, { definition, self: undefined, scope: newScope(), temporaries: [] });
  const [trail, guesses] = [run.trail, run.guesses];
  [run.trail, run.guesses] = [[], []];
  const type = resolveType(run.program, global.type, global);
  // Other functions may have run since the start, and changed whatever can be assigned.
  const isSettled =
    (type.holding === 'value' && !!traitsOf(type.kind).processWide) || isConstant(global);
  const cell = staticCell(
    run,
    global,
    type,
    global.storage !== 'extern' && (run.fromStart || isSettled),
  );
  for (const each of run.frame.temporaries.toReversed()) drop(run, each, 'scope');
  [run.frame, run.trail, run.guesses] = [outer, trail, guesses];
  return cell;
}

export function staticCell(run: Run, variable: Variable, type: Type, initialised = true): Cell {
  const held = refers(run, variable.type) ? newType(type.kind, 'raw', type) : type;
  const cell = newCell(held, 'static', variable);
  run.statics.set(variable, cell);
  if (initialised) {
    initialiseFrom(run, cell, variable.initial, variable.span);
    if (!isOwning(type) && type.kind !== 'unknown') cell.value ??= constant(0);
  }
  // Statics die in the reverse of the order in which their construction finished.
  run.statics.delete(variable);
  run.statics.set(variable, cell);
  return cell;
}

function isConstant({ unit, declaration, span, initial }: Global): boolean {
  return (
    !!initial &&
    /\bconst(expr)?\b[^*]*$|\bconst\s+char\b/.test(unit.code.slice(declaration.start, span.start))
  );
}

/** Types are resolved once for each `TypeName`, so a call keeps to one. */
const calledNames = new WeakMap<ExpressionOf<'name'>, TypeName>();

/** The type that a called name stands for, as in `geometry::Point(x, y)`. */
export function typeNamed(run: Run, callee: ExpressionOf<'name'>): Type {
  const written = cached(calledNames, callee, () =>
    typeWith(plainType(callee.name, callee.qualifiers), { arguments: callee.typeArguments }),
  );
  return resolveType(run.program, written, run.frame.definition);
}
