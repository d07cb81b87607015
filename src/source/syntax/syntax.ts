// The little of C and C++ that lifetimes depend on, as plain data that outlives the syntax tree.
import type { SourceText, Span } from './text';

/** Preprocessor conditions and the value that each must have for some code to be compiled. */
export type Guard = readonly (readonly [condition: string, value: boolean])[];

export interface TypeName {
  /** The last part of the name: `vector` in `std::vector`. */
  name: string;
  qualifiers: string[];
  arguments: TypeName[];
  pointers: number;
  reference: boolean;
  array: boolean;
}

export type Expression = { span: Span } & (
  | { kind: 'name'; name: string; qualifiers: string[]; typeArguments: TypeName[] }
  | { kind: 'constant'; value: number | string }
  | { kind: 'member'; object: Expression; name: string; arrow: boolean; nameSpan: Span }
  | { kind: 'index'; object: Expression }
  | { kind: 'call'; callee: Expression; arguments: Expression[] }
  | { kind: 'construct'; type: TypeName; arguments: Expression[]; onHeap: boolean }
  | { kind: 'list'; items: Expression[]; labels: (string | undefined)[] }
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'choice'; condition: Expression; then: Expression; otherwise: Expression }
  | {
      kind: 'lambda';
      definition: FunctionDefinition;
      /** The captures with initialisers. */
      captures: [string, Expression][];
      /** The names that, if they are local variables, are captured by copy. */
      copied: string[];
    }
  | { kind: 'other'; parts: Expression[] }
);

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export interface Variable {
  name: string;
  type: TypeName;
  storage: 'automatic' | 'static' | 'thread' | 'extern';
  /** What follows `=`, or a list for parentheses and braces. */
  initial?: Expression;
  /** The name. */
  span: Span;
  declaration: Span;
  /** No other variable shares the declaration. */
  alone: boolean;
}

export type Statement = {
  span: Span;
  guard?: Guard;
  /** The part of it that could not be parsed. */
  unread?: Span;
} & (
  | { kind: 'expression'; expression: Expression }
  | { kind: 'declare'; variables: Variable[] }
  | { kind: 'block'; statements: Statement[] }
  | { kind: 'if'; condition: Expression; then: Statement; otherwise?: Statement }
  | {
      kind: 'loop';
      condition?: Expression;
      body: Statement;
      step?: Expression;
      atLeastOnce: boolean;
    }
  | { kind: 'each'; variables: Variable[]; range: Expression; body: Statement }
  | { kind: 'switch'; subject: Expression; cases: SwitchCase[] }
  | { kind: 'try'; body: Statement; handlers: Statement[] }
  | { kind: 'return'; value?: Expression }
  | { kind: 'goto' | 'label'; label: string }
  | { kind: 'break' | 'continue' | 'throw' }
);

export type StatementOf<Kind> = Statement & { kind: Kind };

export interface SwitchCase {
  value?: Expression;
  statements: Statement[];
}

interface Definition {
  name: string;
  /** The namespaces and classes around it or written before its name, outermost first. */
  scope: string[];
  /** The name. */
  span: Span;
  guard: Guard;
  unit: Unit;
}

export interface FunctionDefinition extends Definition {
  form: 'function' | 'macro' | 'lambda';
  returns?: TypeName;
  parameters: Variable[];
  initializers: [member: string, value: Expression][];
  /** Everything before the body. */
  head: Span;
  body: Span;
  /** The identifiers in the body and the initialiser list. */
  words: Set<string>;
  isStatic: boolean;
  hasCLinkage: boolean;
  /** It is marked `__attribute__((destructor))`. */
  runsAtExit?: boolean;
}

export interface Field extends Variable {
  guard: Guard;
  access: string;
}

export interface ClassDefinition extends Definition {
  bases: TypeName[];
  fields: Field[];
}

export interface Global extends Variable, Definition {
  /** What is written before the name, as where a static member is defined outside its class. */
  qualifiers: string[];
}

export interface Alias extends Definition {
  type: TypeName;
}

/** Code that the analysis passes over. */
export interface Gap {
  span: Span;
  cause: 'syntax' | 'branch' | 'encoding' | 'path';
  /** The preprocessor branch that is read in its place. */
  twin?: Span;
}

/** One file. */
export interface Unit {
  source: SourceText;
  /** The text with comments, literals and annotations blanked. Offsets are those of `source`. */
  code: string;
  /** The same without directives, and without the branches that cannot be read side by side. */
  parsable: string;
  guardAt: (offset: number) => Guard;
  functions: FunctionDefinition[];
  classes: ClassDefinition[];
  globals: Global[];
  aliases: Alias[];
  /** What could not be read, but for the statements of functions, which say so themselves. */
  gaps: Gap[];
  /** Functions that are declared here with C linkage. */
  cPrototypes: Set<string>;
  /** The names that stand for the runtime's namespace. Empty text stands for a using-directive. */
  runtimeNamespaces: Set<string>;
}

export function plainType(name: string, qualifiers: string[] = []): TypeName {
  return { name, qualifiers, arguments: [], pointers: 0, reference: false, array: false };
}

/** A spread would give each copy a shape of its own in V8, which slows down all that reads types. */
export function typeWith(type: TypeName, changes: Partial<TypeName>): TypeName {
  return {
    name: type.name,
    qualifiers: changes.qualifiers ?? type.qualifiers,
    arguments: changes.arguments ?? type.arguments,
    pointers: changes.pointers ?? type.pointers,
    reference: changes.reference ?? type.reference,
    array: changes.array ?? type.array,
  };
}

/** By default it has no name, takes and returns nothing, and is called only from its own file. */
export function newFunction(
  given: Pick<FunctionDefinition, 'unit' | 'head' | 'body' | 'words'> & Partial<FunctionDefinition>,
): FunctionDefinition {
  const { unit, head, body, words } = given;
  return {
    form: given.form ?? 'function',
    name: given.name ?? '',
    scope: given.scope ?? [],
    span: given.span ?? head,
    guard: given.guard ?? unit.guardAt(head.start),
    unit,
    returns: given.returns,
    parameters: given.parameters ?? [],
    initializers: given.initializers ?? [],
    head,
    body,
    words,
    isStatic: given.isStatic ?? true,
    hasCLinkage: given.hasCLinkage ?? false,
    runsAtExit: given.runsAtExit,
  };
}

/** The same code, which looks its names up from another place. */
export function seenFrom(
  definition: FunctionDefinition,
  unit: Unit,
  scope: string[],
): FunctionDefinition {
  const copy = newFunction(definition);
  copy.unit = unit;
  copy.scope = scope;
  return copy;
}

export function isConstructor({ name, scope }: FunctionDefinition): boolean {
  return name === scope.at(-1);
}

export function startsProgram({ name }: FunctionDefinition): boolean {
  return /^(w?main|_tmain|w?WinMain)$/.test(name);
}

export function isGlobal(variable: Variable | undefined): variable is Global {
  return !!variable && 'unit' in variable;
}
