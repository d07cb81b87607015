import type { Fix } from '../../../data/finding';
import { widePathClose } from '../../apis/system';
import type { Program } from '../../lookup/program';
import { standsAlone, usesOf } from '../../lookup/uses';
import { remove, replace } from '../../syntax/edits';
import { contains, textOf } from '../../syntax/text';
import { variablesIn } from '../../syntax/walk';
import { type Ending, siteOf } from '../events';
import type { Library } from '../values';
import { isHeldByLabel, isPure, soleStatement } from './statements';

/** Swaps the call that hands out a library's handle for one that keeps it. */
export function letRuntimeOwn(program: Program, { openCall }: Library, ending: Ending): Fix[] {
  const site = siteOf(ending);
  const { unit, body } = site.definition;
  const close = soleStatement(site)?.whole;
  if (!openCall || !close || isHeldByLabel(site, close)) return [];
  const { name, path, handle, replacement } = openCall;
  const isSpeltOut = contains(body, name) && replacement.startsWith(textOf(name));
  // On Windows the replacement takes another kind of string.
  if (!isSpeltOut || textOf(close.span).includes(widePathClose)) return [];

  const held = /^&\s*(\w+)$/.exec(textOf(handle))?.[1];
  const variable = variablesIn(program.bodyOf(site.definition)).find((each) => each.name === held);
  if (!variable || !isPure(variable.initial)) return [];
  // Any other use of the handle would be left with nothing in it.
  const known = [variable.span, handle, close.span];
  const uses = usesOf(program, unit, body, variable.name);
  if (!uses.every((use) => known.some((span) => contains(span, use)))) return [];
  const edits = [
    ...(standsAlone(unit, variable) ? [remove(variable.declaration)] : []),
    replace(name, replacement),
    replace({ ...handle, start: path.end }, ''),
    remove(close.span),
  ];
  return [{ title: `Switch to ${replacement}, which closes the library itself`, edits }];
}
