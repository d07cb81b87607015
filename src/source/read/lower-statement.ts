// Turns the parser's statement nodes into `Statement`s.
import type { Expression, FunctionDefinition, Statement, SwitchCase, Unit } from '../syntax/syntax';
import { lowerExpression } from './lower-expression';
import { lowerVariables, mayBeArguments } from './lower-variables';
import { spaces } from './mask';
import { child, childOfType, codeOf, hasError, holdsStatements, type Node, spanOf } from './nodes';
import type { Parse } from './parser';

/** A class that a macro heads, such as a suite of tests, is read as a body. */
const accessLabel = /\b(?:public|protected|private):/g;

/** Parses a function's body on its own. A macro's text is read as the inside of one. */
export function lowerBody({ unit, body, form }: FunctionDefinition, parse: Parse): Statement {
  const head = form === 'macro' ? 'void f(){' : 'void f()';
  const text =
    form === 'macro'
      ? `${unit.code.slice(body.start, body.end).replaceAll('\\', ' ')};}`
      : unit.parsable.slice(body.start, body.end).replace(accessLabel, spaces);
  const unclosed = '}'.repeat(Math.max(0, text.split('{').length - text.split('}').length));
  const root = parse(head + text + unclosed, body.start - head.length);
  const whole = root.children.length === 1 ? child(root.children[0], 'body') : undefined;
  return whole ? lowerStatement(unit, whole) : lowerBlock(unit, root, root.children);
}

function lowerBlock(unit: Unit, node: Node, nodes: Node[]): Statement {
  return { kind: 'block', span: spanOf(unit, node), statements: lowerSequence(unit, nodes) };
}

function lowerSequence(unit: Unit, nodes: Node[]): Statement[] {
  return nodes.flatMap((node, index): Statement[] => {
    const guard = unit.guardAt(node.start);
    if (headsBlock(unit, nodes[index - 1], node)) {
      const span = spanOf(unit, node);
      return [
        {
          kind: 'if',
          span,
          guard,
          condition: { kind: 'other', span, parts: [] },
          then: lowerStatement(unit, node),
        },
      ];
    }
    if (node.type === 'ERROR') return lowerSequence(unit, node.children);
    if (node.type !== 'labeled_statement')
      return [Object.assign(lowerStatement(unit, node), { guard })];
    const label = codeOf(unit, child(node, 'label'));
    return [
      { kind: 'label', span: spanOf(unit, node), label },
      ...lowerSequence(unit, node.children.slice(1)),
    ];
  });
}

/** A macro call with no semicolon, before a block or a loop, may well expand to an `if`. */
function headsBlock(unit: Unit, previous: Node | undefined, node: Node): boolean {
  const isOpenCall =
    /^(expression_statement|ERROR)$/.test(previous?.type ?? '') &&
    codeOf(unit, previous).trimEnd().endsWith(')');
  return isOpenCall && /^(compound|for|while)_statement$/.test(node.type);
}

function lowerStatement(unit: Unit, node: Node): Statement {
  const statement = lowerParsed(unit, node);
  const declaresNothing = statement?.kind === 'declare' && statement.variables.length === 0;
  const unread = !statement || declaresNothing ? node : (localClassOf(node) ?? brokenPartOf(node));
  // Spread copies would each get a shape of their own in V8, which slows every run down.
  const lowered: Statement = statement ?? {
    kind: 'block',
    span: spanOf(unit, node),
    statements: [],
  };
  lowered.unread = unread && spanOf(unit, unread);
  return lowered;
}

function localClassOf(node: Node): Node | undefined {
  return child(child(node, 'type'), 'body');
}

/** A simple statement that the parser stumbled in, or such a head of a longer one. */
function brokenPartOf(node: Node): Node | undefined {
  if (node.type === 'compound_statement') return undefined;
  const broken = node.children.find(hasError);
  return broken && (node.children.some(holdsStatements) ? broken : node);
}

/** Gives undefined for a node that is no statement that the analysis knows. */
function lowerParsed(unit: Unit, node: Node): Statement | undefined {
  const span = spanOf(unit, node);
  const nothing: Statement = { kind: 'block', span, statements: [] };
  const statement = (part: Node | undefined) => (part ? lowerStatement(unit, part) : nothing);
  const expression = (part: Node | undefined) => part && lowerExpression(unit, part);
  /** Gives what a statement's head declares a scope of its own. */
  const scoped = (head: Statement[], rest: Statement): Statement =>
    head.length === 0 ? rest : { kind: 'block', span, statements: [...head, rest] };

  switch (node.type) {
    case 'compound_statement':
      return lowerBlock(unit, node, node.children);
    case 'declaration':
      return { kind: 'declare', span, variables: lowerVariables(unit, node, mayBeArguments) };
    case 'expression_statement': {
      const value = expression(node.children.findLast(({ type }) => type !== 'ERROR'));
      return value ? { kind: 'expression', span, expression: value } : nothing;
    }
    case 'if_statement': {
      const { head, condition } = lowerCondition(unit, child(node, 'condition') ?? node);
      const alternative = child(node, 'alternative')?.children[0];
      const [then, otherwise] = [
        statement(child(node, 'consequence')),
        alternative && statement(alternative),
      ];
      return scoped(head, { kind: 'if', span, condition, then, otherwise });
    }
    case 'while_statement':
    case 'do_statement': {
      const { head, condition } = lowerCondition(unit, child(node, 'condition') ?? node);
      const [body, atLeastOnce] = [statement(child(node, 'body')), node.type === 'do_statement'];
      return scoped(head, { kind: 'loop', span, condition, body, atLeastOnce });
    }
    case 'for_statement': {
      const start = child(node, 'initializer');
      return scoped(start ? [statement(start)] : [], {
        kind: 'loop',
        span,
        condition: expression(child(node, 'condition')),
        step: expression(child(node, 'update')),
        body: statement(child(node, 'body')),
        atLeastOnce: false,
      });
    }
    case 'for_range_loop': {
      const [range, body] = [expression(child(node, 'right')), statement(child(node, 'body'))];
      const variables = lowerVariables(unit, node, () => false);
      return range ? { kind: 'each', span, variables, range, body } : nothing;
    }
    case 'switch_statement': {
      const { head, condition } = lowerCondition(unit, child(node, 'condition') ?? node);
      const cases = (child(node, 'body')?.children ?? []).map((each) => lowerCase(unit, each));
      return scoped(head, { kind: 'switch', span, subject: condition, cases });
    }
    case 'try_statement': {
      const clauses = node.children.filter(({ type }) => type === 'catch_clause');
      const handlers = clauses.map((clause) => statement(child(clause, 'body')));
      return { kind: 'try', span, body: statement(child(node, 'body')), handlers };
    }
    case 'return_statement':
    case 'co_return_statement':
      return { kind: 'return', span, value: expression(node.children[0]) };
    case 'goto_statement':
      return { kind: 'goto', span, label: codeOf(unit, child(node, 'label')) };
    case 'break_statement':
      return { kind: 'break', span };
    case 'continue_statement':
      return { kind: 'continue', span };
    case 'throw_statement':
      return { kind: 'throw', span };
    case 'attributed_statement':
    case 'init_statement':
      return statement(node.children.at(-1));
    case 'call_expression':
    case 'assignment_expression':
      return { kind: 'expression', span, expression: lowerExpression(unit, node) };
    case 'function_definition': {
      // A macro that heads a block, such as a test's section or a catch: it may or may not run.
      const body = statement(childOfType(node, 'compound_statement'));
      return { kind: 'try', span, body: nothing, handlers: [body] };
    }
    case 'alias_declaration':
    case 'using_declaration':
    case 'type_definition':
    case 'static_assert_declaration':
      return nothing;
    default:
      return undefined;
  }
}

function lowerCondition(unit: Unit, node: Node): { head: Statement[]; condition: Expression } {
  const [initializer, value = node] = [child(node, 'initializer'), child(node, 'value')];
  const head = initializer ? [lowerStatement(unit, initializer)] : [];
  if (value.type !== 'declaration') return { head, condition: lowerExpression(unit, value) };
  const variables = lowerVariables(unit, value, () => false);
  const [span, name] = [spanOf(unit, value), variables[0]?.name ?? ''];
  return {
    head: [...head, { kind: 'declare', span, variables }],
    condition: { kind: 'name', span, name, qualifiers: [], typeArguments: [] },
  };
}

function lowerCase(unit: Unit, node: Node): SwitchCase {
  const value = child(node, 'value');
  const statements = lowerSequence(
    unit,
    node.children.filter((each) => each !== value),
  );
  return { value: value && lowerExpression(unit, value), statements };
}
