// Fixes for what a run finds. Each is offered only where the edit is plainly safe.
import type { Fix } from '../../data/finding';
import { traitsOf } from '../apis/queries';
import { insertBefore, move, remove, replace } from '../syntax/edits';
import type { Statement } from '../syntax/syntax';
import { contains, textOf } from '../syntax/text';
import { callsIn, statementsIn } from '../syntax/walk';
import { type Ending, type Event, type Site, siteApart, siteOf } from './events';
import type { Instance, Library } from './values';

export function fixesFor(needed: Instance, ending: Ending, dependentEnd: Event | undefined): Fix[] {
  if (ending.how === 'scope') return makeStatic(needed, ending);
  if (ending.how !== 'call') return [];
  const moves = moveEnding(needed, ending, dependentEnd);
  return needed.kind === 'library' ? [...moves, ...letRuntimeOwn(needed, ending)] : moves;
}

export function removeCreate(site: Site): Fix[] {
  const statement = soleStatement(site);
  if (!statement || statement !== site.statement) return [];
  return [{ title: 'Remove the extra create', edits: [remove(statement.span)] }];
}

function makeStatic({ resource, storedAt }: Instance, { holder }: Ending): Fix[] {
  const variable = holder?.storage === 'automatic' ? holder.variable : undefined;
  if (!variable?.alone || !traitsOf(resource).mendedByStatic) return [];
  // A pointer that is filled later would be filled again by the next call.
  if (storedAt && !contains(variable.declaration, storedAt)) return [];
  return [
    {
      title: `Make '${variable.name}' static`,
      edits: [insertBefore(variable.declaration, 'static ')],
    },
  ];
}

function moveEnding({ kind }: Instance, ending: Ending, dependentEnd: Event | undefined): Fix[] {
  if (!dependentEnd) return [];
  const [site, later] = [siteApart(ending, dependentEnd), siteApart(dependentEnd, ending)];
  const moved = soleStatement(site);
  const siblings = site.block?.kind === 'block' ? site.block.statements : [];
  const anchor = siblings.find(({ span }) => contains(span, later.span));
  if (!moved || !anchor || anchor.kind === 'return' || anchor.span.start <= moved.span.start)
    return [];
  const between = siblings.slice(siblings.indexOf(moved) + 1, siblings.indexOf(anchor) + 1);
  const operands = callsIn(moved).flatMap((call) => call.arguments.map(({ span }) => textOf(span)));
  const overwrites = ({ span }: Statement) =>
    operands.some((each) => textOf(span).startsWith(`${each} =`));
  if (anchor.guard?.join() !== moved.guard?.join() || between.some(overwrites)) return [];
  const title = `Move the ${kind === 'library' ? 'close' : 'release'} after the last release`;
  return [{ title, edits: move(moved.span, 'after', anchor.span) }];
}

function letRuntimeOwn({ openCall }: Library, ending: Ending): Fix[] {
  const site = siteOf(ending);
  const close = soleStatement(site);
  if (!openCall || !close || !site.block || site.span.source !== openCall.name.source) return [];
  const { name, path, handle, replacement } = openCall;
  // Any other use of the handle would be left with nothing in it.
  const variable = /^&\s*(\w+)$/.exec(textOf(handle))?.[1];
  const others = statementsIn(site.block).filter(
    (each) =>
      each.kind === 'expression' && !contains(close.span, each.span) && !contains(each.span, name),
  );
  if (!variable || !contains(site.block.span, name)) return [];
  if (others.some(({ span }) => new RegExp(`\\b${variable}\\b`).test(textOf(span)))) return [];
  const edits = [
    replace(name, replacement),
    replace({ ...handle, start: path.end }, ''),
    remove(close.span),
  ];
  return [{ title: `Switch to ${replacement}, which closes the library itself`, edits }];
}

/** The statement of the site's block that does nothing but make the call, perhaps under an `if`. */
function soleStatement({ span, statement, block }: Site): Statement | undefined {
  if (statement?.kind !== 'expression' || block?.kind !== 'block') return undefined;
  const outer = block.statements.find((each) => contains(each.span, span));
  if (outer === statement) return outer;
  return outer?.kind === 'if' && outer.then === statement && !outer.otherwise ? outer : undefined;
}
