// Reads the variables of a declaration, in a function or outside one.
import type { Expression, Unit, Variable } from '../syntax/syntax';
import { lowerExpression } from './lower-expression';
import { declaratorsOf, lowerName, storageOf } from './lower-type';
import { child, childOfType, codeOf, type Node, spanOf } from './nodes';

/**
 * The variables of a declaration. `Point point(x, y);` reads as a function to the parser,
 * so `isVariable` is asked about each such declarator's parameter list.
 */
export function lowerVariables(
  unit: Unit,
  node: Node,
  isVariable: (parameters: Node) => boolean,
): (Variable & { qualifiers: string[] })[] {
  const declarators = declaratorsOf(unit, node);
  const storage = storageOf(unit, node);
  const declaration = spanOf(unit, node);
  const alone = declarators.length === 1;
  return declarators.flatMap(({ type, name: nameNode, parameters, value }) => {
    if (!nameNode || (parameters && !isVariable(parameters))) return [];
    const written = value ?? child(node, 'default_value') ?? child(node, 'value');
    const initial = parameters
      ? asArguments(unit, parameters)
      : written && lowerExpression(unit, written);
    const span = spanOf(unit, nameNode);
    const variable = (name: string, qualifiers: string[], initial?: Expression) => {
      return { name, qualifiers, type, storage, initial, span, declaration, alone };
    };
    if (nameNode.type === 'structured_binding_declarator') {
      const parts = nameNode.children.map((part) => variable(codeOf(unit, part), []));
      return [variable('', [], initial), ...parts];
    }
    const { name, qualifiers } = lowerName(unit, nameNode);
    return [variable(name, qualifiers, initial)];
  });
}

/** Whether the "parameters" could be arguments. `sizeof model` and `rows * columns` look like parameters too. */
export function mayBeArguments({ children }: Node): boolean {
  const hasType = (node: Node) =>
    childOfType(node, 'primitive_type') ?? childOfType(node, 'type_qualifier');
  return children.some(isNamed) && !children.some(hasType);
}

/** Whether a "parameter" is a name, perhaps called or indexed. */
function isNamed(parameter: Node): boolean {
  return /^(abstract_(function|array|parenthesized)|parenthesized|$)/.test(
    child(parameter, 'declarator')?.type ?? '',
  );
}

function asArguments(unit: Unit, parameters: Node): Expression {
  const items = parameters.children.map((node): Expression => {
    const span = spanOf(unit, node);
    if (!isNamed(node)) return { kind: 'other', span, parts: [] };
    const [typeNode = node, declarator] = [child(node, 'type'), child(node, 'declarator')];
    const { name, qualifiers, arguments: typeArguments } = lowerName(unit, typeNode);
    const named: Expression = {
      kind: 'name',
      span: spanOf(unit, typeNode),
      name,
      qualifiers,
      typeArguments,
    };
    if (!declarator) return named;
    if (declarator.type.includes('array')) return { kind: 'index', span, object: named };
    const inner = child(declarator, 'parameters');
    const list = inner ? asArguments(unit, inner) : undefined;
    const values =
      list?.kind === 'list'
        ? list.items
        : declarator.children.map((each) => lowerExpression(unit, each));
    return { kind: 'call', span, callee: named, arguments: values };
  });
  return { kind: 'list', span: spanOf(unit, parameters), items, labels: [] };
}
