// What the analysis asks of the table. All of it is worked out from the rows.
import type { Resource } from '../../data/source-facts';
import { cached } from '../cached';
import { functions, methods, operatorRegistry, resources } from './onnxruntime';
import { loanRows } from './onnxruntime-loans';
import { viewPrefixes } from './onnxruntime-spelling';
import type { LoanRow, Operation, ResourceRow } from './rows';

const resourceRows = new Map<string | undefined, ResourceRow>(Object.entries(resources));
const noTraits: ResourceRow = {};

export function isResource(kind: string): kind is Resource {
  return resourceRows.has(kind);
}

/** The row of a kind of type or value. What is not a resource has an empty one. */
export function traitsOf(kind: string | undefined): ResourceRow {
  return resourceRows.get(kind) ?? noTraits;
}

export const functionRows = new Map(Object.entries(functions));

const loanPatterns = loanRows.map((row) => ({ row, pattern: new RegExp(`^(?:${row.name})$`) }));
const anyLoan = new RegExp(`^(?:${loanRows.map(({ name }) => name).join('|')})$`);
const loanRowsByName = new Map<string, LoanRow[]>();

export function loanRowsOf(name: string): LoanRow[] {
  if (!anyLoan.test(name)) return [];
  return cached(loanRowsByName, name, () =>
    loanPatterns.filter(({ pattern }) => pattern.test(name)).map(({ row }) => row),
  );
}

/** Resources by the name of their class or handle. */
function spellings(
  spelling: 'className' | 'handleName',
  isWanted: (row: ResourceRow) => unknown = () => true,
): ReadonlyMap<string, Resource> {
  const kinds = Object.keys(resources).filter(isResource);
  return new Map(
    kinds.flatMap((kind) => {
      const name = resources[kind][spelling];
      return name && isWanted(resources[kind]) ? [[name, kind]] : [];
    }),
  );
}

export const resourceByClass = spellings('className');
export const resourceByHandle = spellings('handleName');

function classesWith(trait: keyof ResourceRow): ReadonlySet<string> {
  return new Set(spellings('className', (row) => row[trait]).keys());
}

/** Other libraries use these names too. */
export const runtimeClasses = classesWith('searchedFor');
export const longLivedClasses = classesWith('longLived');
export const runStartingClasses = classesWith('startsRun');
export const runtimeHandles = new Set(spellings('handleName', (row) => row.searchedFor).keys());

function functionsThat(isWanted: (row: Operation) => unknown): ReadonlySet<string> {
  return new Set([...functionRows].flatMap(([name, row]) => (isWanted(row) ? name : [])));
}

function ties({ needs, borrows, opens }: Operation): boolean {
  return !!(needs ?? borrows ?? opens);
}

/** Functions that begin a lifetime or tie two together. */
export const runtimeAcquires = functionsThat(
  (row) => traitsOf(row.creates).searchedFor ?? ties(row),
);
export const runtimeReleases = functionsThat(
  (row) => traitsOf(row.releases?.is).searchedFor ?? row.unsafeAtExit,
);
export const tyingMethods = new Set(methods.filter(ties).map(({ name }) => name));

const { className = '', handleName = '' } = resources[operatorRegistry.resource];

/** The types and functions by which something is known for what a library's operators go into. */
export const registryWords = new Set([
  handleName,
  ...['', ...viewPrefixes].map((prefix) => prefix + className),
  ...functionsThat(
    ({ creates, releases }) => (creates ?? releases?.is) === operatorRegistry.resource,
  ),
]);

/** Whether some words show that a resource with a trait is made. */
export function makesResource(words: ReadonlySet<string>, trait: keyof ResourceRow): boolean {
  return Object.values(resources).some(
    (row) => row[trait] && [...words].some((word) => row.madeBy?.test(word)),
  );
}

export function hasAny(found: ReadonlySet<string>, ...lists: ReadonlySet<string>[]): boolean {
  for (const list of lists) {
    const isShorter = list.size < found.size;
    const other = isShorter ? found : list;
    for (const word of isShorter ? list : found) if (other.has(word)) return true;
  }
  return false;
}
