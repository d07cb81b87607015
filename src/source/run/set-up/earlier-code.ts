// A run follows one path and passes calls by, so it cannot show that something has not happened.
// That takes a look at all the code that may have run before.
import { apiName } from '../../apis/onnxruntime-set-up';
import { isHeader } from '../../choose/catalog';
import type { Program } from '../../lookup/program';
import { wordsIn } from '../../read/mask';
import { type FunctionDefinition, startsProgram, type Unit } from '../../syntax/syntax';
import type { Span } from '../../syntax/text';
import type { Event, Site } from '../events';

/** A stretch of a file's code. */
export interface Passage {
  unit: Unit;
  start: number;
  end: number;
}

const suggestsSetUp = /init(?!ializer_list)|set_?up|start|runtime|onnx|(?<![gs]et|put)env/i;

export function codeOf({ unit, start, end }: Passage): string {
  return unit.code.slice(start, end);
}

export function covers({ unit, start, end }: Passage, span: Span): boolean {
  return unit.source === span.source && start <= span.start && span.start < end;
}

/** The function, with its parameters and initialisers, in which a span lies. */
export function functionAround(program: Program, span: Span): FunctionDefinition | undefined {
  return program.unitOf(span)?.functions.find((each) => covers(wholeOf(each), span));
}

function wholeOf({ unit, head, body }: FunctionDefinition): Passage {
  return { unit, start: head.start, end: body.end };
}

/** Cuts each function that is under way at its current statement. */
function halves(program: Program, trail: Site[]): { before: Passage; after: Passage }[] {
  return trail.flatMap(({ span, statement }) => {
    const definition = functionAround(program, span);
    if (!definition) return [];
    const { unit, span: name, body } = definition;
    const { start } = statement?.span ?? span;
    return {
      before: { unit, start: name.end, end: start },
      after: { unit, start, end: body.end },
    };
  });
}

/** What the functions that are under way have behind them. */
export function codeOnTheWay(program: Program, { trail }: Pick<Event, 'trail'>): Passage[] {
  return halves(program, trail).map(({ before }) => before);
}

/** The same with the globals' initialisers, and all that either names. For a run from the start. */
export function codeSinceStart(
  program: Program,
  at: Pick<Event, 'trail'>,
  words: string[],
): Passage[] {
  const origin = at.trail[0]?.span;
  const home = origin && program.unitOf(origin);
  const units = [...(home ? [home] : []), ...unitsWith(program, words, home)];
  const ofThisProgram = units.filter(
    (unit) => unit === home || !unit.functions.some(startsProgram),
  );
  const globals = [...new Set(ofThisProgram)].flatMap((unit) => [
    ...unit.globals
      .map(({ declaration }) => ({ unit, ...declaration }))
      .filter((each) => !origin || !covers(each, origin)),
    ...unit.functions.filter(runsAtLoad).map(wholeOf),
  ]);
  const passages = [...codeOnTheWay(program, at), ...globals];
  const seen = new Set(['main']);
  for (const passage of passages) {
    for (const word of wordsIn(codeOf(passage))) {
      if (!seen.has(word)) passages.push(...codeNamed(program, word));
      seen.add(word);
    }
  }
  return passages;
}

function runsAtLoad({ unit, head, name }: FunctionDefinition): boolean {
  const before = unit.source.text.slice(Math.max(0, head.start - 40), head.end);
  return name === 'DllMain' || /\(\s*constructor\b/.test(before);
}

function codeNamed(program: Program, word: string): Passage[] {
  return [
    ...program.everywhere('functions', word).map(wholeOf),
    ...program
      .everywhere('classes', word)
      .flatMap(({ unit, fields, bases }) => [
        ...fields.map(({ declaration }) => ({ unit, ...declaration })),
        ...bases.flatMap(({ name }) => filesOfClass(program, name)),
      ]),
  ];
}

function filesOfClass(program: Program, name: string): Passage[] {
  const classes = program.everywhere('classes', name);
  return classes.map(({ unit }) => ({ unit, start: 0, end: unit.code.length }));
}

/** With no caller in sight: the files with some words, but for what is still to come. */
export function codeOfAnyCaller(program: Program, { trail }: Event, words: string[]): Passage[] {
  const toCome = halves(program, trail).map(({ after }) => after);
  const home = trail[0] && program.unitOf(trail[0].span);
  return unitsWith(program, words, home).flatMap((unit) => {
    const gaps = toCome.filter((each) => each.unit === unit).sort((a, b) => a.start - b.start);
    const starts = [0, ...gaps.map(({ end }) => end)];
    return starts.map((start, index) => ({
      unit,
      start,
      end: gaps[index]?.start ?? unit.code.length,
    }));
  });
}

/** A header that only other programs include is no part of this one. */
function unitsWith(program: Program, words: string[], home: Unit | undefined): Unit[] {
  const isLinked = (file: string) => !isHeader(file) && !program.catalog.mentions(file, 'main');
  return [...new Set(words.flatMap((word) => program.unitsMentioning(word)))].filter(
    (unit) =>
      !home ||
      program.mayServe(unit, home) ||
      program.catalog.includersOf(unit.source.path).some(isLinked),
  );
}

/** Whether some code calls a function that is out of sight, and named as if it set things up. */
export function callsUnseenSetUp(program: Program, passages: Passage[]): boolean {
  // A name that follows a type is a variable's, and one that follows a comma or a colon a member's.
  const calls = /(?<=(?:^|[;{}()=!&|.]|->|::|\breturn|\belse)\s*)\b\w+(?=\s*\()/g;
  return passages
    .flatMap((each) => codeOf(each).match(calls) ?? [])
    .some(
      (name) =>
        suggestsSetUp.test(name) &&
        !apiName.test(name) &&
        program.everywhere('functions', name).length === 0,
    );
}

/** Whether a file declares a function or a method whose code is out of sight. */
export function declaresUnseenCode(program: Program, unit: Unit): boolean {
  const prototypes = unit.parsable.matchAll(/[\w>][\s*&]+(\w+)\s*\([^(){};]*\)[\w\s=]*;/g);
  return [...prototypes].some(
    ({ 1: name = '', index }) =>
      !functionAround(program, { source: unit.source, start: index, end: index }) &&
      program.everywhere('functions', name).length === 0 &&
      program.everywhere('globals', name).length === 0,
  );
}

/** Whether something happens while a global is being built. */
export function isOfGlobal(program: Program, { trail: [first] }: Event): boolean {
  return !!first && !!program.unitOf(first.span)?.globals.some(({ span }) => span === first.span);
}
