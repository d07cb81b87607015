// Tells whether a statement does one thing only, so that it can be moved or removed.
import type { Expression, Statement } from '../../syntax/syntax';
import { contains } from '../../syntax/text';
import { nameOf, withParts } from '../../syntax/walk';
import type { Site } from '../events';

const statusCheck = /check|throw|assert|verify|abort|error|fail|expect|^(ok|must|try)$/i;
const accessor = /^(c_str|data|get|Get\w*Api\w*)$/;

/** Working it out changes nothing. */
export function isPure(expression: Expression | undefined): boolean {
  return withParts(expression).every((part) => {
    if (part.kind === 'call') return accessor.test(nameOf(part.callee));
    if (part.kind === 'unary') return /^[&*!~+-]$/.test(part.operator);
    if (part.kind === 'binary') return !/(^|[^=!<>]|<<|>>)=$/.test(part.operator);
    return part.kind !== 'construct' && part.kind !== 'lambda';
  });
}

/** What happens at a site, if the expression is just that, or only checks it for failure. */
export function actIn(expression: Expression, site: Site): Expression | undefined {
  if (contains(site.span, expression.span)) {
    const given = expression.kind === 'binary' ? [expression.right] : [];
    const values = expression.kind === 'call' ? expression.arguments : given;
    return values.every(isPure) ? expression : undefined;
  }
  const operands = checkedBy(expression);
  const inner = operands.find(({ span }) => contains(span, site.span));
  const isAlone = inner && operands.every((each) => each === inner || isPure(each));
  return isAlone ? actIn(inner, site) : undefined;
}

function checkedBy(expression: Expression): Expression[] {
  if (expression.kind === 'call')
    return statusCheck.test(nameOf(expression.callee)) ? expression.arguments : [];
  const compares = expression.kind === 'binary' && /^[=!]=$/.test(expression.operator);
  return compares ? [expression.left, expression.right] : [];
}

/** The statements of the site's block. A macro's are left alone, as its other uses are not known. */
export function siblingsOf({ block, definition }: Site): Statement[] {
  return block?.kind === 'block' && definition.form !== 'macro' ? block.statements : [];
}

export interface SoleStatement {
  whole: Statement;
  act: Expression;
  condition?: Expression;
}

/** The statement of the site's block that does nothing else, perhaps under an `if`. */
export function soleStatement(site: Site): SoleStatement | undefined {
  const { statement } = site;
  const whole = siblingsOf(site).find(({ span }) => contains(span, site.span));
  const act = statement?.kind === 'expression' && actIn(statement.expression, site);
  if (!whole || !act) return undefined;
  if (whole === statement) return { whole, act };
  const isGuarded = whole.kind === 'if' && whole.then === statement && !whole.otherwise;
  return isGuarded && isPure(whole.condition)
    ? { whole, act, condition: whole.condition }
    : undefined;
}

/** A label must have a statement after it, and in C that may not be a declaration. */
export function isHeldByLabel(site: Site, statement: Statement): boolean {
  const siblings = siblingsOf(site);
  const index = siblings.indexOf(statement);
  return (
    siblings[index - 1]?.kind === 'label' && (siblings[index + 1]?.kind ?? 'declare') === 'declare'
  );
}

/** The two sides of a statement that is a plain assignment. */
export function assignmentIn(statement: Statement | undefined) {
  const value = statement?.kind === 'expression' ? statement.expression : undefined;
  return value?.kind === 'binary' && value.operator === '=' ? value : undefined;
}
