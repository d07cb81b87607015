// Turns the parser's expression nodes into `Expression`s.
import { type Expression, type FunctionDefinition, newFunction, type Unit } from '../syntax/syntax';
import { textOf } from '../syntax/text';
import { lowerName, lowerParameters } from './lower-type';
import { wordsIn } from './mask';
import { child, codeOf, type Node, spanOf } from './nodes';

const operatorWords: Record<string, string> = { and: '&&', or: '||', not: '!' };

export function lowerExpression(unit: Unit, node: Node): Expression {
  const span = spanOf(unit, node);
  const unread: Expression = { kind: 'other', span, parts: [] };
  const lower = (part: Node | undefined) => (part ? lowerExpression(unit, part) : unread);
  const field = (name: string) => lower(child(node, name));
  const items = (name: string) => (child(node, name)?.children ?? []).map(lower);
  const operatorBetween = (start = node.start, end = node.end) => {
    const text = unit.parsable.slice(start, end).trim() || unit.code.slice(start, end).trim();
    return operatorWords[text] ?? text;
  };

  switch (node.type) {
    case 'identifier':
    case 'field_identifier':
    case 'type_identifier':
    case 'qualified_identifier':
    case 'template_function':
    case 'this': {
      const { name, qualifiers, arguments: typeArguments } = lowerName(unit, node);
      return { kind: 'name', span, name, qualifiers, typeArguments };
    }
    case 'null':
    case 'false':
    case 'true':
      return { kind: 'constant', span, value: node.type === 'true' ? 1 : 0 };
    case 'number_literal': {
      const value = Number(textOf(span).replace(/[uUlL]+$/, ''));
      return Number.isNaN(value) ? unread : { kind: 'constant', span, value };
    }
    case 'string_literal':
    case 'char_literal':
      return { kind: 'constant', span, value: textOf(span).replace(/^\w*["']|["']\s*$/g, '') };
    case 'parenthesized_expression':
      return lower(node.children[0]);
    case 'cast_expression':
      return field('value');
    case 'field_expression': {
      const [object, member = node] = [field('argument'), child(node, 'field')];
      const arrow = unit.code.slice(object.span.end, member.start).includes('->');
      const { name } = lowerName(unit, member);
      return { kind: 'member', span, object, name, arrow, nameSpan: spanOf(unit, member) };
    }
    case 'subscript_expression':
      return { kind: 'index', span, object: field('argument') };
    case 'call_expression': {
      const [callee, values] = [field('function'), items('arguments')];
      const isCast =
        callee.kind === 'name' && /^(static|const|reinterpret|dynamic)_cast$/.test(callee.name);
      return isCast ? (values[0] ?? unread) : { kind: 'call', span, callee, arguments: values };
    }
    case 'new_expression':
    case 'compound_literal_expression': {
      const onHeap = node.type === 'new_expression';
      const type = lowerName(unit, child(node, 'type'));
      return {
        kind: 'construct',
        span,
        type,
        onHeap,
        arguments: onHeap ? items('arguments') : [field('value')],
      };
    }
    case 'argument_list':
    case 'initializer_list': {
      const isPair = (item: Node) => item.type === 'initializer_pair';
      return {
        kind: 'list',
        span,
        items: node.children.map((item) => lower(isPair(item) ? child(item, 'value') : item)),
        labels: node.children.map((item) =>
          isPair(item) ? codeOf(unit, item.children[0]?.children[0]) : undefined,
        ),
      };
    }
    case 'delete_expression':
      return { kind: 'unary', span, operator: 'delete', operand: lower(node.children[0]) };
    case 'unary_expression':
    case 'pointer_expression':
    case 'update_expression': {
      const operand = child(node, 'argument');
      const operator = operatorBetween(node.start, operand?.start) || operatorBetween(operand?.end);
      return { kind: 'unary', span, operator, operand: lower(operand) };
    }
    case 'assignment_expression':
    case 'binary_expression':
    case 'comma_expression': {
      const [left, right] = [child(node, 'left'), child(node, 'right')];
      const operator = operatorBetween(left?.end, right?.start);
      return { kind: 'binary', span, operator, left: lower(left), right: lower(right) };
    }
    case 'conditional_expression': {
      const [then, otherwise] = [field('consequence'), field('alternative')];
      return { kind: 'choice', span, condition: field('condition'), then, otherwise };
    }
    case 'lambda_expression': {
      const captures = (child(node, 'captures')?.children ?? [])
        .filter(({ type }) => type === 'lambda_capture_initializer')
        .map((each): [string, Expression] => [
          codeOf(unit, child(each, 'left')),
          lower(child(each, 'right')),
        ]);
      const definition = lowerLambda(unit, node);
      const copied = copiedNames(codeOf(unit, child(node, 'captures')), definition.words);
      return { kind: 'lambda', span, definition, captures, copied };
    }
    case 'sizeof_expression':
    case 'decltype':
      return unread;
    default:
      return { kind: 'other', span, parts: node.children.map(lower) };
  }
}

function copiedNames(captureList: string, used: Set<string>): string[] {
  const items = captureList.replace(/^\[|\s|\]$/g, '').split(',');
  if (items[0] === '=') return [...used].filter((name) => !items.includes(`&${name}`));
  return items.filter((item) => /^\w+$/.test(item));
}

function lowerLambda(unit: Unit, node: Node): FunctionDefinition {
  const body = child(node, 'body') ?? node;
  const head = spanOf(unit, { start: node.start, end: body.start });
  return newFunction({
    form: 'lambda',
    unit,
    parameters: lowerParameters(unit, child(child(node, 'declarator'), 'parameters')),
    head,
    body: spanOf(unit, body),
    words: wordsIn(codeOf(unit, body)),
  });
}
