import path from 'node:path';
import type { Linkage } from '../data/binary';
import type { LibraryEvidence } from '../data/library-evidence';
import type { Dependency } from '../data/links';
import { howToSet } from '../data/setting-names';
import { explainProblem } from './bad-file';
import type { Rule, Verdict } from './rule';
import { aboutLibrary, aboutLoad, missingDependencies } from './verdicts/about-library';
import { loaderComplaint } from './verdicts/loader-text';

const lastingCures: Record<Linkage['format'], string> = {
  elf: 'link with an RPATH',
  'mach-o': 'link with an @rpath',
  pe: 'put it beside the plugin',
};
const howToAdd = ({ machine }: LibraryEvidence) =>
  `with ${howToSet('searchPaths')}, or ${lastingCures[machine.format]}.`;

function explain(
  evidence: LibraryEvidence,
  { name, searched = [], unusable, elsewhere }: Dependency,
  user?: Dependency,
): string {
  const lack = `needs ${name}${user ? `, through ${user.name},` : ','} which the loader cannot find.`;
  if (unusable?.problem)
    return `needs ${name}, and ${unusable.path} ${explainProblem(unusable.problem)}`;
  if (name.includes('/') && evidence.machine.format === 'elf')
    return `${lack} It was linked by that path, so no search applies. Give ${path.basename(name)} a soname with -Wl,-soname, and link again.`;
  const addFolder = howToAdd(evidence);
  const passedOver = unusable
    ? ` It cannot use ${unusable.path}, which is built for ${unusable.architecture ?? ''}.`
    : '';
  return elsewhere
    ? `${lack}${passedOver} It is in ${path.dirname(elsewhere)}. Add that folder ${addFolder}`
    : `${lack}${passedOver} ${searched.length > 0 ? `It looked in ${searched.join(', ')}. ` : ''}Install it, or add its folder ${addFolder}`;
}

function missingFiles(evidence: LibraryEvidence): Verdict[] {
  const missing = missingDependencies(evidence);
  if (missing.length > 0)
    return missing.map(({ dependency, user }) =>
      aboutLibrary(
        evidence,
        `library:${dependency.name}`,
        'error',
        explain(evidence, dependency, user),
      ),
    );
  const complaint = loaderComplaint(evidence);
  if (complaint?.about !== 'dependency') return [];
  return [
    aboutLoad(
      evidence,
      `library:${complaint.name ?? ''}`,
      `needs ${complaint.name ?? 'a DLL'}, which the loader cannot find. Add its folder ${howToAdd(evidence)}`,
    ),
  ];
}

export const missingDependency: Rule = {
  id: 'missing-dependency',
  summary: 'A library that the plugin needs is not found.',
  library: missingFiles,
};
