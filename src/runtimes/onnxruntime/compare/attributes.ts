import { breaking, harmless, without } from '../../../data/change';
import type { Alteration } from '../../../data/change';
import type { Attribute } from '../../../data/operator';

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

/** Nothing if either list is not known. */
export function attributeAlterations(before?: Attribute[], after?: Attribute[]): Alteration[] {
  if (!before || !after) return [];
  const namesOf = (list: Attribute[]) => list.map(({ name }) => name);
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
