// Follows all that a function names, to see whether any of it may be defined in an unread file.
import { apiConstant, apiHeaders, apiNamespace } from '../apis/onnxruntime-spelling';
import { standardConstant, standardNames, standardType } from '../apis/standard-names';
import { loaderCalls } from '../apis/system';
import { systemHeader } from '../checks/entry-points';
import type {
  ClassDefinition,
  Expression,
  FunctionDefinition,
  Global,
  TypeName,
  Unit,
} from '../syntax/syntax';
import { textOf } from '../syntax/text';
import { expressionsIn, statementsIn } from '../syntax/walk';
import { mentionsOf } from './mentions';
import type { Program } from './program';
import type { Table } from './symbols';
import { localsOf } from './uses';

function isOfLibrary(name: string, [outermost = name]: string[]): boolean {
  return (
    outermost === 'std' ||
    outermost === apiNamespace ||
    name.startsWith(apiNamespace) ||
    standardNames.has(name) ||
    loaderCalls.has(name) ||
    [apiConstant, standardType, standardConstant].some((pattern) => pattern.test(name))
  );
}

const isQualified = ({ unit, span }: FunctionDefinition) =>
  /::\s*$/.test(unit.code.slice(Math.max(0, span.start - 20), span.start)) ||
  textOf(span).includes('::');

function countPrototypes({ parsable, functions }: Unit, name: string): number {
  return mentionsOf(parsable, name).filter(
    (at) =>
      parsable.charAt(at - 1) !== '~' &&
      /^\s*\(/.test(parsable.slice(at + name.length, at + name.length + 20)) &&
      !functions.some(({ head, body }) => head.start <= at && at < body.end),
  ).length;
}

/** A test of whether all that a function may run, read or make is in `unit`, its headers or a library. */
export function sightFrom(program: Program, unit: Unit): (start: FunctionDefinition) => boolean {
  const { catalog } = program;
  const units = program.visibleUnits(unit);
  const closure = [...catalog.closure(unit.source.path)];
  const unparsed = closure.filter((file) => !units.some(({ source }) => source.path === file));
  const lacksHeader = closure
    .flatMap((file) => catalog.missingIncludes(file))
    .some((name) => !systemHeader.test(name) && !apiHeaders.name.test(name.replace(/.*\//, '')));
  const named = <Name extends Table>(table: Name, name: string) =>
    program.included(table, name, unit);
  const visited = new Set<object>();
  const isRevisited = (each: object) => visited.size === visited.add(each).size;

  function seesBodies(name: string): boolean {
    const found = named('functions', name);
    const prototypes = units.reduce((sum, each) => sum + countPrototypes(each, name), 0);
    const declaredApart = found.filter((each) => isQualified(each) || !program.classOf(each));
    return prototypes <= declaredApart.length && found.every((each) => seesFunction(each));
  }

  function seesClass(definition: ClassDefinition): boolean {
    if (isRevisited(definition)) return true;
    const { name, bases, fields } = definition;
    const types = [...bases, ...fields.map(({ type }) => type)];
    return types.every(seesType) && seesBodies(name) && seesBodies(`~${name}`);
  }

  function seesType(type: TypeName): boolean {
    if (isRevisited(type)) return true;
    const [classes, aliases] = [named('classes', type.name), named('aliases', type.name)];
    return (
      type.arguments.every(seesType) &&
      (isOfLibrary(type.name, type.qualifiers) ||
        (classes.length + aliases.length > 0 &&
          classes.every(seesClass) &&
          aliases.every((each) => seesType(each.type))))
    );
  }

  /** One that is only declared here gets its value elsewhere. */
  function seesGlobal({ storage, scope, initial, type }: Global): boolean {
    const isMember = named('classes', scope.at(-1) ?? '').length > 0;
    const isDefined = !!initial || (storage !== 'extern' && !isMember);
    return isDefined && initial?.kind !== 'call' && seesType(type);
  }

  function seesName(name: string, isCalled: boolean): boolean {
    const [globals, classes] = [named('globals', name), named('classes', name)];
    if (globals.length + classes.length + named('functions', name).length > 0)
      return globals.every(seesGlobal) && classes.every(seesClass) && seesBodies(name);
    return !isCalled && !lacksHeader && !unparsed.some((file) => catalog.mentions(file, name));
  }

  function seesFunction(definition: FunctionDefinition, outerNames: string[] = []): boolean {
    if (isRevisited(definition)) return true;
    const owner = program.classOf(definition);
    if (owner ? !seesClass(owner) : isQualified(definition)) return false;
    const body = program.bodyOf(definition);
    const locals = localsOf(program, definition);
    const own = [...locals, ...(owner?.fields ?? [])].map(({ name }) => name).concat(outerNames);
    const initializers = definition.initializers.map(([, expression]) => expression);
    const expressions = [
      body,
      ...initializers.map((expression) => ({
        kind: 'expression' as const,
        expression,
        span: expression.span,
      })),
    ].flatMap((each) => expressionsIn(each));
    const callees = new Set(expressions.map((each) => each.kind === 'call' && each.callee));

    function sees(each: Expression): boolean {
      if (each.kind === 'construct') return seesType(each.type);
      if (each.kind === 'lambda') return seesFunction(each.definition, own);
      if (each.kind === 'member') return !callees.has(each) || seesBodies(each.name);
      if (each.kind !== 'name') return true;
      const isKnown = own.includes(each.name) || isOfLibrary(each.name, each.qualifiers);
      return (
        each.typeArguments.every(seesType) && (isKnown || seesName(each.name, callees.has(each)))
      );
    }

    const types = [definition.returns ?? [], locals.map(({ type }) => type)].flat();
    return (
      !statementsIn(body).some(({ unread }) => unread) &&
      types.every(seesType) &&
      expressions.every(sees)
    );
  }

  return (start) => seesFunction(start);
}
