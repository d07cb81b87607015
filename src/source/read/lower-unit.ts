// Turns a file into a `Unit`: its functions, macros, classes, globals and aliases.
import { lifetimeNamesIn } from '../apis/lifetime-names';
import { apiConstant, apiNamespace } from '../apis/onnxruntime-spelling';
import {
  type ClassDefinition,
  type Expression,
  newFunction,
  plainType,
  typeWith,
  type Unit,
} from '../syntax/syntax';
import type { SourceText } from '../syntax/text';
import { lowerExpression } from './lower-expression';
import { declaratorsOf, lowerName, lowerParameters, parameter, storageOf } from './lower-type';
import { lowerVariables, mayBeArguments } from './lower-variables';
import { maskText, type Stretch, wordsIn } from './mask';
import { child, childOfType, codeOf, hasError, type Node, spanOf } from './nodes';
import { objectiveAsCpp } from './objective-c';
import type { Parse } from './parser';
import { type Directive, preprocess } from './preprocess';
import { nestingOf, skeletonOf } from './skeleton';
import { noteGaps } from './unread';

export const nestingLimit = 150;

interface Context {
  unit: Unit;
  bodyEnds: Map<number, number>;
  scope: string[];
  hasCLinkage: boolean;
  /** Those that were parsed whole. */
  declarations: Stretch[];
}

/** Reads a file's declarations, or gives undefined if it nests past the limit. */
export function lowerUnit(source: SourceText, parse: Parse): Unit | undefined {
  const masked = maskText(source.text);
  const code = /\.mm$/i.test(source.path) ? objectiveAsCpp(masked) : masked;
  const { parsable, guardAt, defines, passedOver } = preprocess(code);
  if (nestingOf(parsable) > nestingLimit) return undefined;
  const unit: Unit = {
    source,
    code,
    parsable,
    guardAt,
    functions: [],
    classes: [],
    globals: [],
    aliases: [],
    gaps: [],
    cPrototypes: new Set(),
    runtimeNamespaces: runtimeNamespacesIn(parsable),
  };
  const { text, bodyEnds } = skeletonOf(parsable);
  const context: Context = { unit, bodyEnds, scope: [], hasCLinkage: false, declarations: [] };
  readItem(context, parse(text, 0));
  readHeadlessBodies(context);
  noteGaps(unit, context.declarations, passedOver);
  for (const define of defines) readMacro(unit, define);
  return unit;
}

const namespaceUse = new RegExp(
  String.raw`\busing\s+(?:namespace\s+)?(?:::)?${apiNamespace}\b|` +
    String.raw`\bnamespace\s+(?:${apiNamespace}\s*\{|(\w+)\s*=\s*(?:::)?${apiNamespace}\s*;)`,
  'g',
);

function runtimeNamespacesIn(code: string): Set<string> {
  return new Set(Array.from(code.matchAll(namespaceUse), (match) => match[1] ?? ''));
}

function definitionAt({ unit, scope }: Context, node: Node) {
  const { name, qualifiers } = lowerName(unit, node);
  const [span, guard] = [spanOf(unit, node), unit.guardAt(node.start)];
  return { name, scope: [...scope, ...qualifiers], span, guard, unit };
}

const declaration = /^(?!template)(\w*declaration|type_definition|template_instantiation)$/;

function readItem(context: Context, node: Node): void {
  const { unit, scope } = context;
  const readChildren = (inner: Context) => node.children.forEach((each) => readItem(inner, each));
  if (declaration.test(node.type) && !hasError(node))
    context.declarations.push([node.start, node.end]);
  switch (node.type) {
    case 'namespace_definition': {
      const names = wordsIn(codeOf(unit, child(node, 'name')));
      readChildren({ ...context, scope: [...scope, ...names] });
      break;
    }
    case 'linkage_specification':
      readChildren({
        ...context,
        hasCLinkage: codeOf(unit, child(node, 'value')) === '"C"',
      });
      break;
    case 'function_definition':
      readFunction(context, node);
      break;
    case 'class_specifier':
    case 'struct_specifier':
      readClass(context, node);
      break;
    case 'declaration':
      readChildren(context);
      readGlobals(context, node);
      break;
    case 'type_definition':
      readChildren(context);
      for (const { name, type } of declaratorsOf(unit, node)) {
        if (name) unit.aliases.push(Object.assign(definitionAt(context, name), { type }));
      }
      break;
    case 'alias_declaration': {
      const type = lowerName(unit, child(node, 'type'));
      unit.aliases.push(
        Object.assign(definitionAt(context, child(node, 'name') ?? node), { type }),
      );
      break;
    }
    case 'translation_unit':
    case 'declaration_list':
    case 'template_declaration':
    case 'compound_statement':
    case 'ERROR':
      readChildren(context);
      break;
  }
}

function readGlobals(context: Context, node: Node): void {
  const { unit, scope } = context;
  for (const { name, parameters } of declaratorsOf(unit, node)) {
    if (parameters && context.hasCLinkage) unit.cPrototypes.add(codeOf(unit, name));
  }
  // Outside a function, only a constant or a global among the arguments tells a variable from a prototype.
  const startsWithGlobal = ({ children: [first] }: Node) =>
    lifetimeNamesIn(codeOf(unit, node), unit.runtimeNamespaces.size === 0).length > 0 &&
    unit.globals.some(({ name }) => name === codeOf(unit, first));
  const isVariable = (list: Node) =>
    mayBeArguments(list) &&
    ([apiConstant, /\bk[A-Z]\w/].some((pattern) => pattern.test(codeOf(unit, list))) ||
      startsWithGlobal(list));
  for (const variable of lowerVariables(unit, node, isVariable)) {
    const guard = unit.guardAt(node.start);
    unit.globals.push(
      Object.assign(variable, { scope: [...scope, ...variable.qualifiers], guard, unit }),
    );
  }
}

function readFunction(context: Context, node: Node): void {
  const { unit, bodyEnds, hasCLinkage } = context;
  const [declarator] = declaratorsOf(unit, node);
  const tried = childOfType(node, 'try_statement');
  const body = child(tried ?? node, 'body');
  if (!declarator?.name || !body) return;
  const list = childOfType(tried ?? node, 'field_initializer_list');
  const initializers = (list?.children ?? []).map(({ children }): [string, Expression] => [
    lowerName(unit, children[0]).name,
    lowerExpression(unit, children.at(-1) ?? node),
  ]);
  const end = bodyEnds.get(body.start) ?? body.end;
  const trailing = childOfType(child(node, 'declarator'), 'trailing_return_type')?.children[0];
  const { name, scope, span, guard } = definitionAt(context, declarator.name);
  const definition = newFunction({
    name,
    scope,
    span,
    guard,
    unit,
    returns: trailing ? lowerName(unit, trailing) : child(node, 'type') && declarator.type,
    parameters: lowerParameters(unit, declarator.parameters),
    initializers,
    head: spanOf(unit, { start: node.start, end: body.start }),
    body: spanOf(unit, { start: body.start, end }),
    words: wordsIn(unit.parsable.slice((list ?? body).start, end)),
    isStatic: storageOf(unit, node) === 'static',
    hasCLinkage,
    runsAtExit: hasDestructorAttribute(unit, node.start, body.start),
  });
  unit.functions.push(definition);
}

/** A body whose head is no function's, as after a test's macro, is a function that nothing calls. */
function readHeadlessBodies({ unit, bodyEnds }: Context): void {
  const claimed = new Set(unit.functions.map(({ body }) => body.start));
  for (const [start, end] of bodyEnds) {
    if (claimed.has(start)) continue;
    const head = spanOf(unit, { start, end: start });
    const [body, words] = [spanOf(unit, { start, end }), wordsIn(unit.parsable.slice(start, end))];
    unit.functions.push(newFunction({ name: `@${start}`, unit, head, body, words }));
  }
}

/** The attribute is blanked before parsing, so it lies just outside the head or within it. */
function hasDestructorAttribute({ source }: Unit, start: number, end: number): boolean {
  return /\(\(\s*_*destructor[^;}]*$/.test(source.text.slice(Math.max(0, start - 60), end));
}

function readClass(context: Context, node: Node): void {
  const { unit } = context;
  const body = child(node, 'body');
  if (!body) return;
  const bases = (childOfType(node, 'base_class_clause')?.children ?? [])
    .filter(({ type }) => type !== 'access_specifier')
    .map((base) => lowerName(unit, base));
  const definition: ClassDefinition = Object.assign(
    definitionAt(context, child(node, 'name') ?? node),
    { bases, fields: [] },
  );
  unit.classes.push(definition);
  const inside = { ...context, scope: [...definition.scope, definition.name] };
  let access = node.type === 'class_specifier' ? 'private' : 'public';
  for (const member of body.children) {
    if (member.type === 'access_specifier') access = codeOf(unit, member);
    if (member.type !== 'field_declaration') {
      readItem(inside, member);
      continue;
    }
    if (!hasError(member)) context.declarations.push([member.start, member.end]);
    readItem(inside, child(member, 'type') ?? member);
    const guard = unit.guardAt(member.start);
    for (const variable of lowerVariables(unit, member, () => false)) {
      if (variable.storage === 'automatic')
        definition.fields.push(Object.assign(variable, { guard, access }));
      else unit.globals.push(Object.assign(variable, { scope: inside.scope, guard, unit }));
    }
  }
}

/** A macro is kept as a function whose parameters are references. */
function readMacro(unit: Unit, { rest, end }: Directive): void {
  const match = /^\s*(\w+)(?:\(([^)]*)\))?/.exec(unit.code.slice(rest, end));
  if (!match?.[1]) return;
  const head = spanOf(unit, { start: rest, end: rest + match[0].length });
  const type = typeWith(plainType('auto'), { reference: true });
  const definition = newFunction({
    form: 'macro',
    name: match[1],
    unit,
    parameters: [...wordsIn(match[2] ?? '')].map((name) => parameter(unit, name, type, head)),
    head,
    body: spanOf(unit, { start: head.end, end }),
    words: wordsIn(unit.code.slice(head.end, end)),
  });
  unit.functions.push(definition);
}
