// The operator that the user means by a name.
import { InputError } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import { listOf, nearestName } from './nearest-name';

/** Every overload that a name may mean, in any domain if it names none. `::Name` is in the default one. */
export function overloadsNamed(name: string, operators: Operator[]): Operator[] {
  const exact = operators.filter((each) => [qualifiedName(each), fullName(each)].includes(name));
  return exact.length > 0 ? exact : operators.filter((each) => each.name === name);
}

const fullName = ({ domain = '', name }: Operator) => `${domain}::${name}`;

export function unknownOperator(name: string, operators: Operator[]): InputError {
  const own = name.split('::').at(-1) ?? name;
  const near = nearestName(
    own,
    operators.map((each) => each.name),
  );
  const meant = operators.filter((each) => each.name === near).map(qualifiedName);
  const advice =
    meant.length > 0
      ? `Did you mean ${[...new Set(meant)].join(' or ')}?`
      : `Registered: ${listOf(operators.map(qualifiedName)) || 'none'}.`;
  return new InputError(`There is no operator ${name}. ${advice}`);
}

const onDevice = ({ needsDevice = false }: Operator) => Number(needsDevice);

/** Those for the CPU come first. Throws an InputError unless the name means one operator. */
export function findOverloads(name: string, operators: Operator[]): [Operator, ...Operator[]] {
  const [first, ...others] = overloadsNamed(name, operators).sort(
    (one, other) => onDevice(one) - onDevice(other),
  );
  if (!first) throw unknownOperator(name, operators);
  if (others.some(({ domain }) => domain !== first.domain)) {
    const names = listOf([first, ...others].map(qualifiedName));
    throw new InputError(`Several domains have an operator ${name}. Name one of ${names}.`);
  }
  return [first, ...others];
}
