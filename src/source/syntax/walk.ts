// Lists the parts of statements and expressions.
import type { Expression, ExpressionOf, Statement, Variable } from './syntax';

/** A statement and all those inside it. Lambdas are functions of their own, and are left out. */
export function statementsIn(statement: Statement): Statement[] {
  return inPreorder(statement, innerStatements, []);
}

function inPreorder<Item>(item: Item, inner: (item: Item) => Item[], found: Item[]): Item[] {
  found.push(item);
  for (const each of inner(item)) inPreorder(each, inner, found);
  return found;
}

export function expressionsIn(statement: Statement): Expression[] {
  return statementsIn(statement).flatMap(ownExpressions).flatMap(withParts);
}

export function variablesIn(statement: Statement): Variable[] {
  return statementsIn(statement).flatMap((each) => (each.kind === 'declare' ? each.variables : []));
}

export function callsIn(statement: Statement): ExpressionOf<'call'>[] {
  return expressionsIn(statement).filter((expression) => expression.kind === 'call');
}

/** The last name in `name`, `a::name`, `a.name` or `a->name`. */
export function nameOf(expression: Expression | undefined): string {
  return expression?.kind === 'name' || expression?.kind === 'member' ? expression.name : '';
}

export function withParts(expression: Expression | undefined): Expression[] {
  return expression ? inPreorder(expression, partsOf, []) : [];
}

function innerStatements(statement: Statement): Statement[] {
  switch (statement.kind) {
    case 'block':
      return statement.statements;
    case 'if':
      return statement.otherwise ? [statement.then, statement.otherwise] : [statement.then];
    case 'loop':
    case 'each':
      return [statement.body];
    case 'switch':
      return statement.cases.flatMap((each) => each.statements);
    case 'try':
      return [statement.body, ...statement.handlers];
    default:
      return [];
  }
}

function ownExpressions(statement: Statement): (Expression | undefined)[] {
  switch (statement.kind) {
    case 'expression':
      return [statement.expression];
    case 'declare':
      return statement.variables.map((variable) => variable.initial);
    case 'if':
    case 'loop':
      return [statement.condition];
    case 'each':
      return [statement.range];
    case 'switch':
      return [statement.subject];
    case 'return':
      return [statement.value];
    default:
      return [];
  }
}

function partsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'member':
    case 'index':
      return [expression.object];
    case 'call':
      return [expression.callee, ...expression.arguments];
    case 'construct':
      return expression.arguments;
    case 'list':
      return expression.items;
    case 'unary':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'choice':
      return [expression.condition, expression.then, expression.otherwise];
    case 'other':
      return expression.parts;
    default:
      return [];
  }
}
