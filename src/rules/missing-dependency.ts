import path from 'node:path';
import type { Linkage } from '../data/binary';
import type { LibraryEvidence } from '../data/library-evidence';
import type { Dependency } from '../data/links';
import { profileOf } from '../runtimes';
import { aboutLibrary, aboutLoad, missingDependencies } from './verdicts/about-library';
import { explainProblem } from './bad-file';
import { loaderComplaint } from './verdicts/loader-text';
import type { Rule, Verdict } from './rule';

const lastingCures: Record<Linkage['format'], string> = {
  elf: 'link with an RPATH',
  'mach-o': 'link with an @rpath',
  pe: 'put it beside the plugin',
};
const howToAdd = ({ host }: LibraryEvidence) =>
  `with --search-path or the setting opvet.searchPaths, or ${lastingCures[host.format]}.`;
const nameRuntime =
  'Name a libonnxruntime that has it with --runtime or the setting opvet.runtime.';

function explain(
  evidence: LibraryEvidence,
  { name, searched = [], unusable, elsewhere }: Dependency,
  user?: Dependency,
): string {
  const lack = `needs ${name}${user ? `, through ${user.name},` : ','} which the loader cannot find.`;
  if (unusable?.problem)
    return `needs ${name}, and ${unusable.path} ${explainProblem(unusable.problem)}`;
  if (name.includes('/') && evidence.host.format === 'elf')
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
      aboutLibrary(evidence, 'error', explain(evidence, dependency, user)),
    );
  const complaint = loaderComplaint(evidence);
  if (complaint?.about !== 'dependency') return [];
  return [
    aboutLoad(
      evidence,
      `needs ${complaint.name ?? 'a DLL'}, which the loader cannot find. Add its folder ${howToAdd(evidence)}`,
    ),
  ];
}

function missingRuntime(evidence: LibraryEvidence): Verdict[] {
  const calls = evidence.load?.unsupported.join(' and ');
  if (!calls) return [];
  if (profileOf(evidence.library.kind)?.loading?.runtime !== 'imitated') {
    return [
      aboutLibrary(
        evidence,
        'info',
        `calls ${calls}, which only its real host has, and was told "unsupported". That is a limit of Opvet, not a fault in the library.`,
      ),
    ];
  }
  const hasListed = evidence.library.operators.length + evidence.library.sections.length > 0;
  const cause = `its registration calls ${calls}, which only a real ONNX Runtime can answer.`;
  return evidence.library.status === 'loaded' && hasListed
    ? [aboutLibrary(evidence, 'info', `may register more than is listed: ${cause} ${nameRuntime}`)]
    : [aboutLoad(evidence, `could not be listed: ${cause} ${nameRuntime}`)];
}

export const missingDependency: Rule = {
  id: 'missing-dependency',
  summary: 'A library that the plugin needs is not found.',
  library: (evidence) => [...missingFiles(evidence), ...missingRuntime(evidence)],
};
