// A library's contents as the sidebar and the terminal both arrange them.
import { hostText } from '../data/library';
import type { Library, Partitioner, Pass, Section } from '../data/library';
import { withCommas } from '../data/numbers';
import type { Attribute, Operator, UnknownAttributes } from '../data/operator';

export type Group =
  | { type: 'domain' | 'operators'; title: string; operators: Operator[] }
  | { type: 'partitioners'; title: string; partitioners: Partitioner[] }
  | { type: 'passes'; title: string; passes: Pass[] }
  | ({ type: 'section' } & Section);

export function groupsOf(library: Library): Group[] {
  const domains = new Map(library.domains.map((name) => [name, [] as Operator[]]));
  const operators: Operator[] = [];
  for (const operator of library.operators) {
    if (operator.domain === undefined) operators.push(operator);
    else domains.get(operator.domain)?.push(operator);
  }

  const groups: Group[] = [...domains].map(([name, members]) => ({
    type: 'domain',
    title: name || '(default domain)',
    operators: members,
  }));
  const { partitioners, passes } = library;
  if (operators.length > 0) groups.push({ type: 'operators', title: 'Operators', operators });
  if (partitioners.length > 0)
    groups.push({ type: 'partitioners', title: 'Partitioners', partitioners });
  if (passes.length > 0) groups.push({ type: 'passes', title: 'Passes', passes });
  return [
    ...library.sections.map((section): Group => ({ type: 'section', ...section })),
    ...groups,
  ];
}

/** For example `float or int, required`. */
export function describeAttribute({ type, otherTypes = [], required }: Attribute): string {
  return `${[type, ...otherTypes].join(' or ')}, ${required ? 'required' : 'optional'}`;
}

/** What stands under an operator: a row for each attribute, or one that says why there are none. */
export function attributeRows({ attributes = [], unknownAttributes }: Operator) {
  if (!unknownAttributes)
    return attributes.map((each) => ({ label: each.name, description: describeAttribute(each) }));
  return [{ label: 'Attributes not known', description: whyUnknown(unknownAttributes) }];
}

export function whyUnknown({ reason, seen }: UnknownAttributes): string {
  const asked = seen.map(({ name, type }) => `${name} (${type})`).join(', ');
  return asked ? `${reason}. Until then it asked for ${asked}` : reason;
}

/** For example `Compiled for sm_80, sm_86, compute_86`. */
export const gpuLine = ({ gpuArchitectures }: Library) =>
  gpuArchitectures && `Compiled for ${gpuArchitectures.join(', ')}`;

/** For example `Needs at least ONNX Runtime 1.16, glibc 2.34`. */
export const oldestHostsLine = ({ oldestHosts = [] }: Library) =>
  oldestHosts.length > 0 ? `Needs at least ${oldestHosts.map(hostText).join(', ')}` : undefined;

export const hiddenNote = (count: number) =>
  `${countOf(count, 'finding is', 'findings are')} hidden by a rule that is off, or by an ignore comment.`;

export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${withCommas(count)} ${count === 1 ? one : many}`;
}

/** For example `ONNX Runtime · 3 operators`, or `MXNet · crashed`. */
export function summaryOf({
  runtime,
  status,
  operators,
  partitioners,
  passes,
  sections,
}: Library): string {
  // A kind's first section is named for what it mainly has, such as Hooks.
  const counts = sections
    .slice(0, 1)
    .map(({ title, items }) => countOf(items.length, title.toLowerCase().replace(/s$/, '')));
  if (operators.length > 0) counts.push(countOf(operators.length, 'operator'));
  if (partitioners.length > 0) counts.push(countOf(partitioners.length, 'partitioner'));
  if (passes.length > 0) counts.push(countOf(passes.length, 'pass', 'passes'));
  const state =
    status === 'loaded' ? counts.join(', ') || 'registers nothing' : status.replace('-', ' ');
  return runtime ? `${runtime} · ${state}` : state;
}
