import { breaking, harmless, without } from '../../../data/change';
import type { Alteration } from '../../../data/change';
import type { Attribute } from '../../../data/operator';
import type { OrtOperator } from '../operator';

const typesOf = ({ type, otherTypes = [] }: Attribute) => [type, ...otherTypes];

function* ofAttribute(before: Attribute | undefined, after: Attribute): Generator<Alteration> {
  const { name, required } = after;
  const types = typesOf(after).join(' or ');
  const about = `attribute:${name}`;
  if (!before) {
    yield required
      ? breaking(about, `has a new required attribute, "${name}" (${types}).`)
      : harmless(about, `has a new optional attribute, "${name}" (${types}).`);
    return;
  }
  if (required && !before.required) yield breaking(about, `now requires the attribute "${name}".`);
  if (!required && before.required)
    yield harmless(about, `no longer requires the attribute "${name}".`);
  const predicate = `reads the attribute "${name}" as ${types}, and read it as ${typesOf(before).join(' or ')}.`;
  if (without(typesOf(before), typesOf(after)).length > 0)
    yield breaking(`${about}:type`, predicate);
  else if (without(typesOf(after), typesOf(before)).length > 0)
    yield harmless(`${about}:type`, predicate);
}

const namesOf = (list: { name: string }[]) => list.map(({ name }) => name);

/** Of a new list that is not known, only the names that its kernel was seen to ask for count. */
export function attributeAlterations(
  { attributes: before }: OrtOperator,
  { attributes: after, unknownAttributes }: OrtOperator,
): Alteration[] {
  if (!before) return [];
  if (!after)
    return without(namesOf(unknownAttributes?.seen ?? []), namesOf(before)).map((name) =>
      harmless(
        `attribute:${name}`,
        `reads a new attribute, "${name}". If that is required, old models break; Opvet could not tell.`,
      ),
    );
  const earlier = new Map(before.map((each) => [each.name, each]));
  return [
    ...after.flatMap((each) => [...ofAttribute(earlier.get(each.name), each)]),
    ...without(namesOf(before), namesOf(after)).map((name) =>
      harmless(
        `attribute:${name}`,
        `no longer reads the attribute "${name}". A value for it is ignored.`,
      ),
    ),
  ];
}
