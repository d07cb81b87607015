import type { Fix } from '../../../data/finding';
import { runtimeAcquires, traitsOf, tyingMethods } from '../../apis/queries';
import type { Program } from '../../lookup/program';
import { membersOf } from '../../lookup/types';
import { localsOf, mayReplace, standsAlone, usesOf } from '../../lookup/uses';
import { insertBefore } from '../../syntax/edits';
import type { Expression, FunctionDefinition, Variable } from '../../syntax/syntax';
import { contains } from '../../syntax/text';
import { expressionsIn, nameOf, statementsIn, withParts } from '../../syntax/walk';
import { type Ending, siteOf } from '../events';
import type { Instance } from '../values';

/** A static is built once and then shared, so it must be the same on every call. */
export function makeStatic(program: Program, needed: Instance, ending: Ending): Fix[] {
  const { holder } = ending;
  const { definition } = siteOf(ending);
  const { unit, body } = definition;
  const variable = holder?.storage === 'automatic' ? holder.variable : undefined;
  const { mendedByStatic, processWide } = traitsOf(needed.resource);
  if (!variable || !mendedByStatic || !standsAlone(unit, variable)) return [];
  const { name, declaration, initial } = variable;
  // A pointer that is filled later would be filled again by the next call.
  if (needed.storedAt && !contains(declaration, needed.storedAt)) return [];
  const rest = { ...body, start: declaration.end };
  if (usesOf(program, unit, rest, name).some((use) => mayReplace(unit, use))) return [];

  const varying = varyingNames(program, definition).filter((each) => each !== name);
  const varies = ({ span }: Expression) =>
    varying.some((each) => usesOf(program, unit, span, each).length > 0);
  if (initial && varies(initial)) return [];
  // In C, a static's first value must be a constant.
  if (unit.source.path.endsWith('.c') && withParts(initial).some(({ kind }) => kind === 'call'))
    return [];
  if (!processWide && isSetUpAnew(program, definition, variable, varies)) return [];
  return [{ title: `Make '${name}' static`, edits: [insertBefore(declaration, 'static ')] }];
}

function varyingNames(program: Program, definition: FunctionDefinition): string[] {
  const owner = program.classOf(definition);
  const members = owner ? membersOf(program, owner).map(({ field }) => field) : [];
  const locals = localsOf(program, definition).filter(({ storage }) => storage === 'automatic');
  return ['this', ...[...members, ...locals].map(({ name }) => name)];
}

/** Whether each call, or each round of a loop, may make something else of the variable. */
function isSetUpAnew(
  program: Program,
  definition: FunctionDefinition,
  { name, declaration }: Variable,
  varies: (expression: Expression) => boolean,
): boolean {
  const body = program.bodyOf(definition);
  const loops = statementsIn(body).filter(({ kind }) => kind === 'loop' || kind === 'each');
  if (loops.some(({ span }) => contains(span, declaration))) return true;
  const names = (expression: Expression, wanted: string) =>
    withParts(expression).some((part) => part.kind === 'name' && part.name === wanted);
  const isIt = (part: Expression): boolean =>
    part.kind === 'unary' ? isIt(part.operand) : part.kind === 'name' && part.name === name;
  const isGiven = (value: Expression) =>
    definition.parameters.some((parameter) => names(value, parameter.name));
  return expressionsIn(body).some((each) => {
    if (each.kind === 'binary' && each.operator.endsWith('='))
      return names(each.left, name) && varies(each.right);
    if (each.kind !== 'call') return false;
    const { callee, arguments: values } = each;
    const ties = tyingMethods.has(nameOf(callee)) || runtimeAcquires.has(nameOf(callee));
    if (callee.kind === 'member' && isIt(callee.object))
      return values.some(ties ? isGiven : varies);
    return !ties && values.some(isIt) && values.some(varies);
  });
}
