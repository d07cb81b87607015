// The libraries' operators, by name.
import type { Library } from '../../../data/library';
import type { Candidate, ModelEvidence, OperatorName } from '../../../data/model-check';
import { ortOperatorsOf } from '../operator';
import type { OrtOperator } from '../operator';
import type { Overloads } from './node-fit';

export interface Registered extends Candidate {
  library: string;
  overloads: Overloads;
}

export const keyOf = ({ domain, name }: OperatorName) => `${domain.length}:${domain}${name}`;

/** Where several libraries register a name, the first has it. */
export function addOperators(
  registry: Map<string, Registered>,
  library: string,
  operators: OrtOperator[],
): void {
  for (const operator of operators) {
    const { domain, name } = operator;
    const known = registry.get(keyOf(operator));
    if (known?.library === library) known.overloads.push(operator);
    if (known) continue;
    const overloads: Overloads = [operator];
    registry.set(keyOf(operator), { domain, name, from: 'library', library, overloads });
  }
}

export function registryOf(libraries: Library[]): Map<string, Registered> {
  const registry = new Map<string, Registered>();
  for (const listed of libraries) addOperators(registry, listed.path, ortOperatorsOf(listed));
  return registry;
}

export function sharedDomainsOf(libraries: Library[]): ModelEvidence['sharedDomains'] {
  const owners = new Map<string, string[]>();
  for (const { path, domains } of libraries)
    for (const domain of new Set(domains))
      owners.set(domain, [...(owners.get(domain) ?? []), path]);
  return [...owners]
    .filter(([, paths]) => paths.length > 1)
    .map(([domain, paths]) => ({ domain, libraries: paths }));
}

/** Those that register most of the operators come first. */
export function byUsefulness(libraries: Library[], needed: OperatorName[]): Library[] {
  const keys = new Set(needed.map(keyOf));
  const scores = new Map(
    libraries.map((library) => {
      const own = [...registryOf([library]).keys()];
      return [library, own.filter((key) => keys.has(key)).length];
    }),
  );
  return libraries.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
}
