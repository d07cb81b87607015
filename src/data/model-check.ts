// Whether an ONNX model will find its operators.
import type { Finding } from './finding';
import type { Library } from './library';
import { qualifiedName } from './operator';
import type { Operator } from './operator';
import type { AttributeValue } from './run';
import type { LoadSettings } from './settings';
import type { Tensor } from './tensor';

export interface OperatorName {
  /** Empty for the default domain. */
  domain: string;
  name: string;
}

/** An operator that exists. With no `library`, it is the runtime's own or a function of the model. */
export interface Candidate extends OperatorName {
  from: 'library' | 'runtime' | 'model';
  library?: string;
}

/** The runtime finds no operator for the node. */
export type LookupDifference =
  'domain' | 'case' | 'spelling' | 'opset' | 'import' | 'function' | 'provider' | 'shared-domain';

/** It finds one, and the node does not fit. */
export type SignatureDifference =
  'input-count' | 'output-count' | 'element-type' | 'unsupported-type';

/** The node fits, and the kernel does not get an attribute that it asks for. */
export type AttributeDifference = 'missing-attribute' | 'attribute-type';

/** How a node differs from an operator, in phrases such as `1 input` and `2 inputs`. */
export interface Contrast {
  difference: LookupDifference | SignatureDifference | AttributeDifference;
  inModel: string;
  offered: string;
  /** Set for a difference in the types of outputs. */
  inOutputs?: true;
  /** For a difference in an attribute. `given` is its type in the node. */
  attribute?: { name: string; required: boolean; given?: string };
}

/** One way in which an operator's nodes fail. */
export interface Miss {
  /** Absent when nothing resembles the operator. */
  nearest?: Candidate & Contrast;
  nodes: number;
  /** The first few of them, such as `node "scale" in the function local::Block`. */
  places: string[];
}

/** An operator that the runtime does not supply, or that a library replaces. */
export interface NeededOperator extends OperatorName {
  /** Absent when the model does not import the domain. */
  opset?: number;
  nodes: number;
  status: 'supplied' | 'missing' | 'mismatched' | 'unchecked';
  /** The library that registers it. */
  library?: string;
  misses: Miss[];
  /** Why it is unchecked. */
  reason?: string;
  /** Nodes with an input whose element type could not be told, and so was not compared. */
  untypedNodes: number;
  /** Why its nodes' attributes were not compared. */
  uncheckedAttributes?: string;
  /** The operator's last opset, when the model's is later. The runtime lets that pass. */
  endsAt?: number;
}

export interface CheckedModel {
  path: string;
  /** With those of subgraphs, and of the functions that are called. */
  nodes: number;
  operators: NeededOperator[];
  notes: string[];
}

export interface ModelEvidence {
  model: CheckedModel;
  /** The paths of the libraries that were listed, and of those that could not be. */
  loaded: string[];
  unloaded: string[];
  /** Whether the user said which providers the session has. */
  knowsProviders: boolean;
  /** Domains that several of the libraries register. */
  sharedDomains: { domain: string; libraries: string[] }[];
}

/** What a runtime is asked about a model. */
export interface ModelQuery {
  path: string;
  libraries: Library[];
  /** The session's execution providers, besides the CPU's, which every session has. */
  providers?: string[];
  /** A sentence on why no library may be loaded. What one might supply is then left unchecked. */
  withheld?: string;
  /** Where to look for the user's runtime, of which only the release is read. */
  loading?: LoadSettings;
  signal?: AbortSignal;
}

export interface ModelCheck {
  model: CheckedModel;
  findings: Finding[];
}

/** An input of a node, as far as the model tells. */
export interface NodeInput {
  /** For a constant that is not large. */
  tensor?: Tensor;
  type?: string;
  /** A size that is undefined is free. */
  shape?: (number | undefined)[];
}

/** A model's use of an operator. */
export interface OperatorNode {
  operator: Operator;
  /** Such as `node "scale" in the function local::Block`. */
  place: string;
  attributes: AttributeValue[];
  /** Attributes that the kernel may ask for, whose values Opvet cannot pass on. */
  unread: string[];
  outputCount: number;
  /** One that is undefined is left out. */
  inputs: (NodeInput | undefined)[];
}

/** One for each operator whose attributes were not compared. */
export function attributeNotes(operators: NeededOperator[]): string[] {
  return operators.flatMap((operator) =>
    operator.uncheckedAttributes
      ? `The attributes of ${qualifiedName(operator)} were not checked: ${operator.uncheckedAttributes}.`
      : [],
  );
}

export const isAttributeMiss = ({ nearest }: Miss) => nearest?.attribute !== undefined;

/** Whether the operator is found, and the node does not suit it. */
export const isMismatch = (miss: Miss) => isSignatureMiss(miss) || isAttributeMiss(miss);

export function isSignatureMiss({ nearest }: Miss): boolean {
  const differences = ['input-count', 'output-count', 'element-type', 'unsupported-type'];
  return differences.includes(nearest?.difference ?? '');
}
