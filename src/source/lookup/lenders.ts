// Tells, without a run, which functions may break a loan to or from the runtime.
import {
  apiTable,
  describingWords,
  lendingWords,
  ownAllocator,
  readingWords,
} from '../apis/onnxruntime-loans';
import { hasAny, loanRowsOf, longLivedClasses, runtimeAcquires } from '../apis/queries';
import { cached, once } from '../cached';
import type { FunctionDefinition, TypeName } from '../syntax/syntax';
import { codeOf, type Exposure, exposureOf, isIndirect, type LoanSite } from './loan-sites';
import { callsOf, type WrittenCall } from './mentions';
import type { Program } from './program';

/** How many of the project's functions may stand between an owner and the runtime. */
const helperDepth = 3;

const none: Exposure = { mayBreak: false, lendsOut: false, lentParameters: [] };
const all: Exposure = { mayBreak: true, lendsOut: true, lentParameters: [] };

/** A pointer that is assigned, returned, added to a container, put in a list or given to a member. */
const keptPointer = (method: string) => {
  const call = String.raw`\.\s*${method}\s*\(\s*\)\s*`;
  return new RegExp(
    String.raw`${call}(;|\}|,[^;()]*(\(\)[^;()]*)*\})|_back\s*\([^;]*${call}\)\s*;|[:,]\s*\w+\s*\(\s*\w+${call}\)\s*[,{]`,
  );
};
const [keptText, keptData] = [keptPointer('c_str'), keptPointer('data')];

/** Whether a function may keep a pointer to a string, for a name or a path. */
function keepsText(definition: FunctionDefinition): boolean {
  const { words } = definition;
  return (
    (words.has('c_str') && keptText.test(codeOf(definition))) ||
    (words.has('data') && words.has('char') && keptData.test(codeOf(definition)))
  );
}

export function mayBreakLoan(program: Program, definition: FunctionDefinition): boolean {
  if (!program.usesRuntime(definition.unit)) return false;
  if (exposure(program, definition, helperDepth).mayBreak) return true;
  const readsText = ({ words }: FunctionDefinition) =>
    hasAny(words, readingWords, longLivedClasses, runtimeAcquires);
  if (!keepsText(definition)) return readsText(definition) && callsTextKeeper(program, definition);
  const owner = program.classOf(definition);
  return (owner ? program.methods(owner) : definition.unit.functions).some(readsText);
}

/** Whether a call of a function may leave its caller with a loan. */
export function mayLendOut(program: Program, definition: FunctionDefinition): boolean {
  return exposure(program, definition, helperDepth).lendsOut || keepsText(definition);
}

/** One that asks the runtime for the names knows them for names, and its own run is enough. */
function callsTextKeeper(program: Program, definition: FunctionDefinition): boolean {
  const namesCharacters = (type: TypeName): boolean =>
    /char/i.test(type.name) || type.arguments.some(namesCharacters);
  return calleesOf(program, definition).some((each) => {
    const outputs = [
      each.returns ?? [],
      ...each.parameters.map(({ type }) => type.arguments),
    ].flat();
    return outputs.some(namesCharacters) && !hasAny(each.words, describingWords) && keepsText(each);
  });
}

const calledName = /\b\w+(?=\s*[(<])/g;
const calledNames = once((each: FunctionDefinition) => [
  ...new Set(codeOf(each).match(calledName)),
]);

/** The free functions and own methods that a function may call. */
function calleesOf(program: Program, definition: FunctionDefinition): FunctionDefinition[] {
  return cached(program.callees, definition, () =>
    calledNames(definition).flatMap((word) => {
      if (!definition.words.has(word)) return [];
      const namesakes = program.symbols
        .fewOrIncludedBy(definition.unit.source.path, word, 5)
        .filter((each) => each !== definition);
      if (namesakes.length < 2) return namesakes;
      const closure = program.catalog.closure(definition.unit.source.path);
      const visible = namesakes.filter(({ unit }) => closure.has(unit.source.path));
      return visible.length > 0 || namesakes.length > 4 ? visible : namesakes;
    }),
  );
}

function exposure(program: Program, definition: FunctionDefinition, depth: number): Exposure {
  const { words, parameters } = definition;
  const copiesTable = parameters.some(
    ({ type }) => type.name === apiTable && !type.reference && !type.pointers,
  );
  if (copiesTable || hasAny(words, describingWords)) return all;
  const known = cached(program.exposures, definition, (): Exposure[] => []);
  return (known[depth] ??= measure());

  function measure(): Exposure {
    const helpers = (depth > 0 ? calleesOf(program, definition) : []).filter((each) =>
      each.parameters.some(({ type }) => isIndirect(type)),
    );
    const sites = [
      ...runtimeSites(definition),
      ...helpers.flatMap((helper) => {
        const { lentParameters } = exposure(program, helper, depth - 1);
        if (lentParameters.length === 0) return [];
        const isWrittenOut = /^(void|bool|int|\w*Status\w*)$/.test(helper.returns?.name ?? 'void');
        return callsIn(definition, helper.name).flatMap(({ start, values }) =>
          lentParameters.map((index) => ({ start, owner: values[index] ?? '', isWrittenOut })),
        );
      }),
    ];
    return sites.length > 0 ? exposureOf(definition, sites) : none;
  }
}

const runtimeSites = once((definition: FunctionDefinition): LoanSite[] => {
  if (!hasAny(definition.words, lendingWords)) return [];
  return [...definition.words].flatMap((word) => {
    const rows = loanRowsOf(word).filter(
      ({ wraps, allocatedBy, lends }) =>
        (wraps ?? allocatedBy) !== undefined || lends?.[1] === 'data',
    );
    return (rows.length > 0 ? callsIn(definition, word) : []).flatMap(
      ({ start, values, object }) => {
        const row = rows.find(
          ({ takes, under }) => takes.includes(values.length) && (!under || object.includes(under)),
        );
        if (!row) return [];
        if (row.allocatedBy !== undefined)
          return ownAllocator.test(definition.unit.code) ? { start } : [];
        const position = row.wraps ?? row.lends?.[0] ?? 0;
        const owner = position === 'object' ? object : (values[position] ?? '');
        return { start, owner, isWrittenOut: row.out !== undefined };
      },
    );
  });
});

function callsIn(definition: FunctionDefinition, name: string): WrittenCall[] {
  const { head } = definition;
  return callsOf(codeOf(definition), name, definition.name === name ? head.end - head.start : 0);
}
