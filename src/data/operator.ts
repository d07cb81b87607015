import type { CodeReference } from './code';

export interface Argument {
  /** An element type such as `float`; `any`; or a number that Opvet has no name for. */
  type: string;
  arity: 'required' | 'optional' | 'variadic';
  /** For a variadic argument: the fewest values that it takes. */
  minimum?: number;
  /** For a variadic argument: whether all its values must have one type. */
  homogeneous?: boolean;
}

export type AttributeType = 'float' | 'int' | 'string' | 'floats' | 'ints' | 'tensor';

/** A value that a model gives an operator by name. */
export interface Attribute {
  name: string;
  type: AttributeType;
  required: boolean;
  /** Further types that the kernel asks for, when the attribute is not of the first. */
  otherTypes?: AttributeType[];
}

/** Why an operator's attributes could not be learnt. */
export interface UnknownAttributes {
  /** Follows "not known:", such as `its kernel crashes when it is created`. */
  reason: string;
  /** Those that it asked for until then. It may have more. */
  seen: Omit<Attribute, 'required'>[];
}

/** What the operators of every runtime have. A list that is absent is not known. */
interface Signature {
  name: string;
  /** The namespace, for a runtime that has them. */
  domain?: string;
  inputs?: Argument[];
  outputs?: Argument[];
  attributes?: Attribute[];
  unknownAttributes?: UnknownAttributes;
}

/** One overload, as a driver reports it. Only its runtime's own folders read `details`. */
export interface ListedOperator<Details extends object = object> extends Signature {
  details: Details;
  /** Its own functions, the most telling first. */
  code?: CodeReference[];
}

/** What a runtime says of an operator's details, so that the rest of Opvet need not read them. */
export interface OperatorDescription {
  /** What tells it from other operators of its name. Empty where there can be none. */
  overload: string;
  /** In place of its name, and of the signature that its inputs and outputs would give. */
  label?: string;
  signature?: string;
  /** Short phrases for its row. Defaults are left out. */
  traits: string[];
  /** For its tooltip. */
  facts: [name: string, value: string][];
  /** Set if it runs on something else than the CPU. */
  needsDevice?: boolean;
}

export interface Operator<Details extends object = object>
  extends ListedOperator<Details>, Omit<OperatorDescription, 'overload'> {
  /** The same in every build that has this overload. */
  id: string;
  /** Made-up attributes, as few as were found to do, with which its kernel was created. A tensor is a list of floats. */
  acceptedValues?: Record<string, number | string | number[]>;
}

/** An operator in `--format json`, where its runtime's details stand beside these fields. */
export interface OperatorJson extends Signature {
  /** The same in every build that has this overload. */
  id?: string;
}

export function qualifiedName({ domain, name }: Pick<Signature, 'domain' | 'name'>): string {
  return domain ? `${domain}::${name}` : name;
}

/** With its overload's name, where overloads have names. */
export const fullName = ({ domain, name, label }: Operator) =>
  qualifiedName({ domain, name: label ?? name });

const aritySuffix = { required: '', optional: '?', variadic: '...' };

function argumentList(list: Argument[]): string {
  return list.map(({ type, arity }) => type + aritySuffix[arity]).join(', ');
}

/** For example `(float, int64?) → float`. */
export function typedSignature({
  inputs,
  outputs,
}: Record<'inputs' | 'outputs', Argument[]>): string {
  const results = argumentList(outputs);
  return `(${argumentList(inputs)}) → ${outputs.length === 1 ? results : `(${results})`}`;
}

/** Empty when the operator does not tell. */
export const signatureOf = ({ inputs, outputs, signature = '' }: Operator) =>
  inputs && outputs ? typedSignature({ inputs, outputs }) : signature;
