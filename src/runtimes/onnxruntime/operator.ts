import type { Library, LibraryKind } from '../../data/library';
import type {
  Argument,
  ListedOperator,
  Operator,
  OperatorDescription,
  OperatorJson,
} from '../../data/operator';
import { defaultProvider } from './abi';

/** The index of an input, and of an output. */
export type IndexPair = [number, number];

export interface OrtDetails {
  provider: string;
  /** `end` is null when the range is open. */
  opset: { start: number; end: number | null };
  infersShapes: boolean;
  /** The ONNX Runtime API version that the operator declares. */
  apiVersion: number;
  /** The functions that it leaves NULL, of those that the runtime calls without a test. */
  lacks?: string[];
  /** What it says of its arguments, if its version is too old for the runtime to heed all of that. */
  claimedArities?: Record<'inputs' | 'outputs', Argument['arity'][]>;
  /** The OrtMemType of each input, unless all have the default. */
  inputMemory?: number[];
  /** Outputs that may reuse an input's memory. */
  inPlace?: IndexPair[];
  /** Outputs that are an input's memory. */
  aliases?: IndexPair[];
}

/** An ONNX Runtime operator always tells these. */
interface OrtSignature {
  domain: string;
  inputs: Argument[];
  outputs: Argument[];
}

export type OrtOperator = ListedOperator<OrtDetails> & OrtSignature;

export interface OrtOperatorJson
  extends Omit<OperatorJson, keyof OrtSignature>, OrtSignature, OrtDetails {}

export const isOrtKind = (kind: LibraryKind) => kind.startsWith('ort-');

/** None for a library of another runtime. */
export function ortOperatorsOf({ kind, operators }: Library): (Operator & OrtOperator)[] {
  return isOrtKind(kind) ? (operators as (Operator & OrtOperator)[]) : [];
}

/** The highest API version that a library's operators declare. */
export const declaredApi = (library: Library) =>
  ortOperatorsOf(library).reduce(
    (highest, { details }) => Math.max(highest, details.apiVersion),
    0,
  );

export function describeOperator({ domain, inputs, details }: OrtOperator): OperatorDescription {
  const { provider, opset, infersShapes, apiVersion } = details;
  const { start, end } = opset;
  const traits = [];
  if (provider !== defaultProvider) traits.push(provider);
  if (end !== null) traits.push(`opset ${start}–${end}`);
  else if (start !== 1) traits.push(`opset ${start}+`);
  if (infersShapes) traits.push('infers shapes');
  return {
    // The runtime picks a kernel by these.
    overload: `(${inputs.map(({ type }) => type).join(',')})@${provider}/${start}`,
    traits,
    facts: [
      ['Domain', domain || 'the default one'],
      ['Provider', provider],
      ['Opset', end === null ? `${start} and later` : `${start} to ${end}`],
      ['Infers shapes', infersShapes ? 'yes' : 'no'],
      ['API version', String(apiVersion)],
    ],
    ...(provider !== defaultProvider && { needsDevice: true }),
  };
}
