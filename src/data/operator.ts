export interface Argument {
  /** An element type such as `float`; `any`; or a number that Opvet has no name for. */
  type: string;
  arity: 'required' | 'optional' | 'variadic';
  /** For a variadic argument: the fewest values that it takes. */
  minimum?: number;
  /** For a variadic argument: whether all its values must have one type. */
  homogeneous?: boolean;
}

/** A value that a model gives an operator by name. */
export interface Attribute {
  name: string;
  type: 'float' | 'int' | 'string' | 'floats' | 'ints' | 'tensor';
  required: boolean;
}

/** What the operators of every runtime have. A list that is absent is not known. */
interface Signature {
  name: string;
  /** The namespace, for a runtime that has them. */
  domain?: string;
  inputs?: Argument[];
  outputs?: Argument[];
  attributes?: Attribute[];
}

/** One overload, as a driver reports it. Only its runtime's own folders read `details`. */
export interface ListedOperator<Details extends object = object> extends Signature {
  details: Details;
}

/** What a runtime says of an operator's details, so that the rest of Opvet need not read them. */
export interface OperatorDescription {
  /** What tells it from other operators of its name. Empty where there can be none. */
  overload: string;
  /** Short phrases for its row. Defaults are left out. */
  traits: string[];
  /** For its tooltip. */
  facts: [name: string, value: string][];
}

export interface Operator<Details extends object = object>
  extends ListedOperator<Details>, Omit<OperatorDescription, 'overload'> {
  /** The same in every build that has this overload. */
  id: string;
}

/** An operator in `--format json`, where its runtime's details stand beside these fields. */
export interface OperatorJson extends Signature {
  /** The same in every build that has this overload. */
  id?: string;
}

export function qualifiedName({ domain, name }: Pick<Signature, 'domain' | 'name'>): string {
  return domain ? `${domain}::${name}` : name;
}
