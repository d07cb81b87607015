import type { Fix } from '../../data/finding';
import type { Program } from '../lookup/program';
import { insertBefore, lineEndingOf } from '../syntax/edits';
import type { FunctionDefinition, Unit } from '../syntax/syntax';

/** The linkage goes on every declaration, as they must agree, and so each must be of the entry. */
export function giveLinkage(program: Program, entry: FunctionDefinition): Fix[] {
  const edits = program
    .visibleUnits(entry.unit)
    .flatMap((unit) =>
      Array.from(unit.parsable.matchAll(new RegExp(`\\b${entry.name}\\s*\\(`, 'g')), ({ index }) =>
        linkageEdit(unit, index, entry),
      ),
    );
  return edits.every((edit) => !!edit) ? [{ title: 'Declare it extern "C"', edits }] : [];
}

function linkageEdit({ source, parsable }: Unit, name: number, entry: FunctionDefinition) {
  const before = parsable.slice(0, name);
  const previous = Math.max(...[';', '{', '}'].map((mark) => before.lastIndexOf(mark))) + 1;
  const isNested = before.split('{').length !== before.split('}').length;
  const parameters = parsable.slice(name, parsable.indexOf(')', name)).split(',');
  const isOverload =
    parameters.length !== entry.parameters.length ||
    entry.parameters.some(({ type }, index) => !parameters[index]?.includes(type.name));
  if (
    isNested ||
    isOverload ||
    /\b(extern|static|template)\b|[=(]|::$/.test(before.slice(previous))
  )
    return undefined;

  const start = declarationStart(
    source.text,
    previous,
    previous + before.slice(previous).search(/\S|$/),
  );
  // Such a header may be included from C too.
  const lines = ['#ifdef __cplusplus', 'extern "C"', '#endif', ''];
  const startsLine = /(^|[\r\n])[ \t]*$/.test(source.text.slice(0, start));
  const text =
    source.path.endsWith('.h') && startsLine ? lines.join(lineEndingOf(source)) : 'extern "C" ';
  return insertBefore({ source, start, end: start }, text);
}

/** Where a declaration starts, with the export macros on its line and on the lines above. */
function declarationStart(text: string, previous: number, type: number): number {
  const line = Math.max(previous, text.lastIndexOf('\n', type) + 1);
  const above = /(?<=^|\n)([ \t]*(__\w+ ?\(.*\)|[A-Z][A-Z\d_]+)[ \t]*\r?\n)*$/.exec(
    text.slice(previous, line),
  );
  const start = line - (above?.[0].length ?? 0);
  return start + text.slice(start).search(/\S/);
}
