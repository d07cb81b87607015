// Tells, without a run, whether code empties a variable by hand before it would be destroyed.
import type { ClassDefinition, Expression, FunctionDefinition, Variable } from '../syntax/syntax';
import { expressionsIn, nameOf, statementsIn } from '../syntax/walk';
import type { Program } from './program';
import { lineageOf } from './types';

/** The destructors of a class and its bases, and the methods that they call. */
export function destructionOf(program: Program, definition: ClassDefinition): FunctionDefinition[] {
  const lineage = lineageOf(program, definition);
  const found = new Set(lineage.flatMap((owner) => program.methods(owner, `~${owner.name}`)));
  if (found.size === 0) return [];
  const methods = lineage.flatMap((owner) => program.methods(owner));
  for (const { words } of found)
    for (const method of methods) if (words.has(method.name)) found.add(method);
  return [...found];
}

/** Whether a function resets, clears or moves from the variable of this name, or its elements. */
export function empties(program: Program, definition: FunctionDefinition, name: string): boolean {
  if (!definition.words.has(name)) return false;
  const body = program.bodyOf(definition);
  const elements = statementsIn(body).flatMap((each) =>
    each.kind === 'each' && nameOf(each.range) === name
      ? each.variables.map((element) => element.name)
      : [],
  );
  return expressionsIn(body).some((each) =>
    [name, ...elements].some((one) => isEmptying(each, one)),
  );
}

/** The variable that `name`, `name[index]` or `name.second` is part of. */
function holderOf(expression: Expression): string {
  const isPart =
    expression.kind === 'index' || (expression.kind === 'member' && expression.name === 'second');
  return isPart ? holderOf(expression.object) : nameOf(expression);
}

/** Whether some function empties a static, as a shutdown routine would. */
export function isEmptiedByHand(program: Program, { name }: Variable): boolean {
  return program
    .unitsMentioning(name)
    .some(({ functions }) => functions.some((each) => empties(program, each, name)));
}

function isEmptying(expression: Expression, name: string): boolean {
  if (expression.kind === 'binary') {
    return (
      expression.operator === '=' && holderOf(expression.left) === name && isEmpty(expression.right)
    );
  }
  if (expression.kind !== 'call') return false;
  const { callee, arguments: values } = expression;
  if (callee.kind === 'member' && holderOf(callee.object) === name) {
    return (
      /^(reset|clear|release|swap)$/.test(callee.name) &&
      (callee.name === 'swap' || values.every(isEmpty))
    );
  }
  return (
    /^(move|swap|exchange)$/.test(nameOf(callee)) && values.some((value) => nameOf(value) === name)
  );
}

/** `nullptr`, `{}`, `std::nullopt`, `Handle{nullptr}` and the like. */
function isEmpty(expression: Expression): boolean {
  if (expression.kind === 'list') return expression.items.every(isEmpty);
  if (expression.kind === 'call' || expression.kind === 'construct')
    return expression.arguments.every(isEmpty);
  return expression.kind === 'constant' ? expression.value === 0 : nameOf(expression) === 'nullopt';
}
