// The operators that ONNX Runtime has of its own. scripts/built-in-operators.mjs writes the table.
import type { OperatorName } from '../../../data/model-check';
import type { Release } from '../release';

export interface BuiltIn {
  /** Each range is its first opset, and its last unless it is open. */
  opsets: number[][];
  /** For each output: its element type or container, the index of an input of the same type, or null. */
  results: (string | number | null)[];
}

interface Table {
  releases: string[];
  domains: Record<string, { latest: number; operators: Record<string, BuiltIn> }>;
}

export interface BuiltIns {
  /** The newest release that the table knows. */
  release: string;
  /** Those that are not deprecated. */
  current: OperatorName[];
  find(operator: OperatorName): BuiltIn | undefined;
  /** Undefined for a domain that is not the runtime's. */
  latestOpset(domain: string): number | undefined;
}

/** Domains that only some builds have, so that no table can list them. */
export const optionalDomains = new Map([
  ['ai.onnx.training', 'training builds'],
  ['ai.onnx.preview.training', 'training builds'],
  ['ai.onnx.preview', 'builds with preview operators'],
  ['com.microsoft.experimental', 'builds with experimental operators'],
  ['org.pytorch.aten', 'builds with the PyTorch fallback'],
  ['com.microsoft.dml', 'the DirectML provider'],
  ['trt.plugins', 'the TensorRT provider'],
]);

/** ONNX refuses a node of these domains that has no schema, before it looks for a function. */
export const closedDomains = ['', 'ai.onnx.ml'];

/** Whether a runtime may have operators of the domain that the table lacks, in the same opset. */
export function mayHaveGrown(builtIns: BuiltIns, domain: string, runtime: Release): boolean {
  // A standard domain gains operators only with a new opset. The runtime's own stay at theirs.
  const isOwn = builtIns.latestOpset(domain) !== undefined && !closedDomains.includes(domain);
  return isOwn && runtime.api > Number(builtIns.release.split('.')[1]);
}

/** A custom domain has the opsets up to this one, which a model with no import of it gets. */
export const lastCustomOpset = 1000;

export async function loadBuiltIns(): Promise<BuiltIns> {
  const table: Table = (await import('./built-in-operators.json')).default;
  // Maps, since a model may well name an operator "constructor".
  const domains = new Map(
    Object.entries(table.domains).map(([domain, { latest, operators }]) => [
      domain,
      { latest, operators: new Map(Object.entries(operators)) },
    ]),
  );
  return {
    release: table.releases.at(-1) ?? '',
    current: [...domains].flatMap(([domain, { latest, operators }]) =>
      [...operators]
        .filter(([, each]) => existsIn(each, latest))
        .map(([name]) => ({ domain, name })),
    ),
    find: ({ domain, name }) => domains.get(domain)?.operators.get(name),
    latestOpset: (domain) => domains.get(domain)?.latest,
  };
}

export function existsIn({ opsets }: BuiltIn, opset: number): boolean {
  return opsets.some(([first = 1, last = Infinity]) => first <= opset && opset <= last);
}

export function opsetsText(ranges: number[][]): string {
  const texts = ranges.map(([first, last]) =>
    last === undefined ? `${first} and later` : `${first} to ${last}`,
  );
  return texts.length > 0 ? `opset ${texts.join(', ')}` : 'no opset';
}
