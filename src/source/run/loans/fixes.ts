// Fixes for a loan that outlives its owner. Each only makes the owner live longer.
import type { Fix } from '../../../data/finding';
import { localsOf } from '../../lookup/uses';
import { insertBefore, replace } from '../../syntax/edits';
import type { Expression, FunctionDefinition, Variable } from '../../syntax/syntax';
import { contains, type Span, textOf } from '../../syntax/text';
import { callsIn, nameOf } from '../../syntax/walk';
import type { Cell } from '../cells';
import { type Event, siteOf } from '../events';
import type { Run } from '../run';
import type { BlockEnding } from './blocks';

export function loanFixes(run: Run, ended: BlockEnding, use: Event | undefined): Fix[] {
  const { how, holder } = ended;
  if (how === 'argument' && holder) return takeByReference(run, holder);
  return how === 'temporary' && use ? keepTemporary(ended, use) : [];
}

/** `auto p = make().get();` gets a variable for `make()`, if the use is in the same block. */
function keepTemporary(ended: BlockEnding, use: Event): Fix[] {
  const { span, statement, block } = siteOf(ended);
  if (statement?.kind !== 'declare' || block?.kind !== 'block') return [];
  const [variable] = statement.variables;
  const code = textOf(block.span);
  if (!variable?.alone || variable.storage !== 'automatic' || !code.startsWith('{')) return [];
  const isUsedHere = use.trail.some((site) => contains(block.span, site.span));
  const name = variable.name + (variable.name.includes('_') ? '_owner' : 'Owner');
  if (!isUsedHere || !block.statements.includes(statement) || /\bgoto\b/.test(code)) return [];
  if (!startsChain(span, variable.initial) || span.source.text.includes(name)) return [];

  const { text } = span.source;
  const lineStart = text.lastIndexOf('\n', statement.span.start) + 1;
  const indent = text.slice(lineStart, statement.span.start);
  const gap = /^[ \t]*$/.test(indent) ? (/\r\n?|\n/.exec(text)?.[0] ?? '\n') + indent : ' ';
  const isBracketed = text[span.start - 1] === '(' && text[span.end] === ')';
  const written = isBracketed ? { ...span, start: span.start - 1, end: span.end + 1 } : span;
  const edits = [
    insertBefore(statement.span, `auto ${name} = ${textOf(span)};${gap}`),
    replace(written, name),
  ];
  return [{ title: `Keep the owner in a variable, '${name}'`, edits }];
}

/** Whether `span` is the object of a chain of calls, and so is evaluated first and always. */
function startsChain(span: Span, chain: Expression | undefined): boolean {
  if (chain?.kind === 'list') return chain.items.length === 1 && startsChain(span, chain.items[0]);
  const inner = chain?.kind === 'call' ? chain.callee : chain;
  if (inner?.kind !== 'member' && inner?.kind !== 'index') return false;
  return inner.object.span === span || startsChain(span, inner.object);
}

/** Offered if the function is declared once, leaves its argument as it is, and no call breaks. */
function takeByReference({ program }: Run, { variable, type }: Cell): Fix[] {
  if (!variable) return [];
  const units = program.unitsMentioning(variable.name);
  const definition = units
    .flatMap(({ functions }) => functions)
    .find(({ parameters }) => parameters.includes(variable));
  if (!definition) return [];
  const { unit, head, body } = definition;
  const before = unit.code.slice(head.start, variable.span.start);
  const written = /(?<=[(,]\s*)\w[\w\s:]*(<[^()]*>)?(?=\s+$)/.exec(
    before.replace(/<[^()]*?>+/g, blank),
  );
  if (!written || /\b(virtual|override|template)\b/.test(textOf(head))) return [];
  const start = head.start + written.index;
  const typeSpan = { ...head, start, end: start + written[0].length };

  const isTable = type.memory?.lends === 'api';
  const isSafe = isTable
    ? mayBecomeConstant(definition, variable)
    : isOnlyLookedAt(unit.code.slice(definition.head.end, body.end), variable.name) &&
      isAlwaysGivenLocals(program, definition, variable);
  if (!isSafe) return [];
  const prefix = isTable && !/\bconst\b/.test(written[0]) ? 'const ' : '';
  const edits = [replace(typeSpan, `${prefix}${textOf(typeSpan)}&`)];
  return [{ title: `Take '${variable.name}' by reference`, edits }];
}

/** The function has no declaration but this, and nothing in its file needs the type to be writable. */
function mayBecomeConstant({ unit, name, head }: FunctionDefinition, { type }: Variable): boolean {
  const mentions = unit.code.split(new RegExp(`\\b${name}\\s*\\(`)).length - 1;
  return (
    mentions === unit.functions.filter((each) => each.name === name).length &&
    !new RegExp(`::\\s*${name}\\b`).test(textOf(head)) &&
    !new RegExp(`(?<!const\\s+)\\b${type.name}\\s*[&*]`).test(unit.code)
  );
}

function blank(text: string): string {
  return '_'.repeat(text.length);
}

/** Each mention asks for a size, or gives the data straight to a call beside that size. */
function isOnlyLookedAt(code: string, name: string): boolean {
  const mentions = code.match(new RegExp(`\\b${name}\\b[^,;)]*\\)?`, 'g')) ?? [];
  const pointers = code.match(new RegExp(`,\\s*${name}\\.data\\(\\)\\s*,`, 'g')) ?? [];
  const sizes = mentions.filter((each) => /^\w+\.(size|rows|cols|empty)\(\)$/.test(each));
  return pointers.length === 1 && mentions.length === sizes.length + 1;
}

/** Every mention of the function is a call that gives it a variable of the very same type. */
function isAlwaysGivenLocals(
  program: Run['program'],
  { name, unit, parameters }: FunctionDefinition,
  parameter: Variable,
): boolean {
  if (program.catalog.filesMentioning(name).size > 1) return false;
  program.unitsMentioning(name);
  const plain = ({ type }: Variable) => JSON.stringify({ ...type, reference: false });
  const fitting = unit.functions.flatMap((caller) => {
    if (!caller.words.has(name)) return [];
    return callsIn(program.bodyOf(caller)).filter(({ callee, arguments: values }) => {
      const given = values[parameters.indexOf(parameter)];
      const locals = localsOf(program, caller).filter((each) => each.name === nameOf(given));
      return (
        nameOf(callee) === name &&
        given?.kind === 'name' &&
        locals.length === 1 &&
        locals.every((each) => plain(each) === plain(parameter) && !isConstant(caller, each))
      );
    });
  });
  return unit.code.split(new RegExp(`\\b${name}\\b`)).length - 2 === fitting.length;
}

function isConstant({ parameters, span }: FunctionDefinition, variable: Variable): boolean {
  const index = parameters.indexOf(variable);
  // A parameter's declaration is its name alone.
  const start = index < 0 ? variable.declaration.start : (parameters[index - 1]?.span ?? span).end;
  return /\bconst/.test(textOf({ ...variable.declaration, start }));
}
