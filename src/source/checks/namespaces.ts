// A namespace of operators that two blocks define.
import path from 'node:path';
import type { SecondNamespace } from '../../data/source-facts';
import { definitionCall, fragmentSuffix, moduleMark, namespaceMacros } from '../apis/torch';
import { isHeader } from '../choose/catalog';
import type { Program } from '../lookup/program';
import { replace } from '../syntax/edits';
import type { Unit } from '../syntax/syntax';
import { locate, type Span, textOf } from '../syntax/text';

interface Block {
  namespace: string;
  unit: Unit;
  /** The macro's name. */
  span: Span;
  operators: string[];
}

const blockStart = new RegExp(
  String.raw`\b(${namespaceMacros.join('|')})\s*\(\s*(\w+)\s*,\s*\w+\s*\)\s*\{`,
  'g',
);

function blocksOf(unit: Unit): Block[] {
  const { source, parsable, functions } = unit;
  return Array.from(
    parsable.matchAll(blockStart),
    ({ 0: head, 1: macro = '', 2: namespace = '', index }) => {
      const body = functions.find((each) => each.body.start === index + head.length - 1)?.body;
      const calls = body ? textOf(body).matchAll(definitionCall) : [];
      const span = { source, start: index, end: index + macro.length };
      return { namespace, unit, span, operators: Array.from(calls, (call) => call[1] ?? '') };
    },
  );
}

const guardOf = ({ unit, span }: Block) => unit.guardAt(span.start);

function areCompiledTogether(first: Block, second: Block): boolean {
  const [one, other] = [guardOf(first), guardOf(second)];
  const implies = (outer: typeof one, inner: typeof one) =>
    outer.every((each) => inner.some((own) => own.join() === each.join()));
  return implies(one, other) || implies(other, one);
}

/** With no build to ask: files near each other, that are neither two modules nor two versions of one thing. */
function mayShareLibrary(first: Block, second: Block): boolean {
  const files = [first, second].map(({ unit }) => unit.source.path);
  const [inner = '', outer = ''] = files
    .map((file) => path.dirname(file) + path.sep)
    .sort()
    .reverse();
  const below = inner.slice(outer.length) + files.map((file) => path.basename(file)).join();
  return (
    inner.startsWith(outer) &&
    !/test|example|sample|bench/i.test(below) &&
    !files.some(isHeader) &&
    ![first, second].every(({ unit }) => moduleMark.test(unit.code)) &&
    !first.operators.some((name) => second.operators.includes(name))
  );
}

export function namespaceFacts(program: Program, unit: Unit): SecondNamespace[] {
  const own = blocksOf(unit);
  if (own.length === 0) return [];
  const earlierFiles = [
    ...new Set(namespaceMacros.flatMap((macro) => program.unitsMentioning(macro))),
  ]
    .filter(
      ({ source }) =>
        source.path < unit.source.path &&
        own.some(({ namespace }) => program.catalog.mentions(source.path, namespace)),
    )
    .sort((left, right) => (left.source.path < right.source.path ? -1 : 1))
    .flatMap(blocksOf);
  return own.flatMap((block, index) => {
    const first = [...own.slice(0, index), ...earlierFiles].find(
      (each) =>
        each.namespace === block.namespace &&
        areCompiledTogether(each, block) &&
        (each.unit === unit || mayShareLibrary(each, block)),
    );
    if (!first) return [];
    const fragment = textOf(block.span) + fragmentSuffix;
    return {
      kind: 'second-namespace',
      name: block.namespace,
      fragment,
      location: locate(block.span),
      firstAt: locate(first.span),
      fixes: [{ title: `Use ${fragment}`, edits: [replace(block.span, fragment)] }],
    };
  });
}
