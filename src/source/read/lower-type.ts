// Reads names, declarators and parameters.
import { plainType, type TypeName, typeWith, type Unit, type Variable } from '../syntax/syntax';
import { child, childOfType, codeOf, type Node, spanOf } from './nodes';

/** Reads any name, of a type or not, with its qualifiers and template arguments. */
export function lowerName(unit: Unit, node: Node | undefined): TypeName {
  switch (node?.type) {
    case 'identifier':
    case 'field_identifier':
    case 'namespace_identifier':
    case 'type_identifier':
      return plainType(codeOf(unit, node));
    case 'qualified_identifier': {
      const name = lowerName(unit, child(node, 'name'));
      const scope = child(node, 'scope');
      if (!scope) return name;
      return typeWith(name, { qualifiers: [lowerName(unit, scope).name, ...name.qualifiers] });
    }
    case 'template_type':
    case 'template_function':
    case 'template_method': {
      const typeArguments = child(node, 'arguments')?.children ?? [];
      const name = lowerName(unit, child(node, 'name'));
      return typeWith(name, { arguments: typeArguments.map((each) => lowerName(unit, each)) });
    }
    case 'type_descriptor':
      return readDeclarator(lowerName(unit, child(node, 'type')), child(node, 'declarator')).type;
    case 'struct_specifier':
    case 'class_specifier':
    case 'union_specifier':
      return child(node, 'name')
        ? lowerName(unit, child(node, 'name'))
        : plainType(`@${node.start}`);
    case 'dependent_type':
    case 'dependent_name':
      return lowerName(unit, node.children[0]);
    case 'sized_type_specifier':
    case 'enum_specifier':
      return plainType('int');
    default:
      return plainType(codeOf(unit, node).replace(/\s+/g, ''));
  }
}

interface Declarator {
  type: TypeName;
  name?: Node;
  /** Present when a function is declared, or seems to be. */
  parameters?: Node;
  value?: Node;
}

function readDeclarator(type: TypeName, node: Node | undefined): Declarator {
  const inner = child(node, 'declarator') ?? node?.children.at(-1);
  switch (node?.type.replace('abstract_', '')) {
    case 'init_declarator':
      return Object.assign(readDeclarator(type, inner), { value: child(node, 'value') });
    case 'pointer_declarator':
      return readDeclarator(
        typeWith(type, { pointers: type.pointers + 1 }),
        child(node, 'declarator'),
      );
    case 'reference_declarator':
      return readDeclarator(typeWith(type, { reference: true }), inner);
    case 'array_declarator':
      return readDeclarator(typeWith(type, { array: true }), child(node, 'declarator'));
    case 'parenthesized_declarator':
      return readDeclarator(type, inner);
    case 'attributed_declarator':
      return readDeclarator(type, node.children[0]);
    case 'function_declarator':
      return inner?.type === 'parenthesized_declarator'
        ? readDeclarator(plainType('void'), inner)
        : Object.assign(readDeclarator(type, child(node, 'declarator')), {
            parameters: child(node, 'parameters'),
          });
    default:
      return { type, name: node, parameters: undefined, value: undefined };
  }
}

export function declaratorsOf(unit: Unit, declaration: Node): Declarator[] {
  const type = lowerName(unit, child(declaration, 'type'));
  return declaration.children
    .filter(({ field }) => field === 'declarator')
    .map((node) => readDeclarator(type, node));
}

export function storageOf(unit: Unit, declaration: Node): Variable['storage'] {
  if (!childOfType(declaration, 'storage_class_specifier')) return 'automatic';
  const words = declaration.children
    .filter(({ type }) => type === 'storage_class_specifier')
    .map((node) => codeOf(unit, node));
  if (words.includes('extern')) return 'extern';
  if (words.includes('thread_local') || words.includes('__thread')) return 'thread';
  return words.includes('static') ? 'static' : 'automatic';
}

export function lowerParameters(unit: Unit, list: Node | undefined): Variable[] {
  if (codeOf(unit, list).replace(/\s/g, '') === '(void)') return [];
  return (list?.children ?? []).map((node) => {
    const { type, name } = readDeclarator(
      lowerName(unit, child(node, 'type')),
      child(node, 'declarator'),
    );
    return parameter(unit, codeOf(unit, name), type, name ?? node);
  });
}

export function parameter(
  unit: Unit,
  name: string,
  type: TypeName,
  at: { start: number; end: number },
): Variable {
  const span = spanOf(unit, at);
  return { name, type, storage: 'automatic', span, declaration: span, alone: false };
}
