import path from 'node:path';
import type { Linkage } from '../data/binary';
import type { LibraryEvidence } from '../data/library-evidence';
import type { VersionGap } from '../data/links';
import type { Rule, Verdict } from './rule';
import { aboutLibrary, aboutLoad } from './verdicts/about-library';
import { loaderComplaint } from './verdicts/loader-text';

const systems: Record<Linkage['format'], string> = {
  elf: 'Linux',
  pe: 'Windows',
  'mach-o': 'macOS',
};

function otherMachine(evidence: LibraryEvidence): Verdict[] {
  const {
    file: { binary },
    machine,
  } = evidence;
  if (!binary || (binary.format === machine.format && binary.architecture === machine.architecture))
    return [];
  const [theirs, ours] = [binary, machine].map(
    ({ format, architecture }) => `${systems[format]} on ${architecture}`,
  );
  return [
    aboutLibrary(
      evidence,
      'other-machine',
      'error',
      `is built for ${theirs ?? ''}, and this is ${ours ?? ''}. Build it for this machine, or inspect it on that one.`,
    ),
  ];
}

function explainGap(
  { user, library, needed, highest }: VersionGap,
  { spelling }: LibraryEvidence,
): string {
  const subject = user === spelling ? '' : `needs ${path.basename(user)}, which `;
  const cure = needed.startsWith('GLIBC_')
    ? 'Build it on a system as old as the one that runs it.'
    : /^(GLIBCXX|CXXABI|GCC)_/.test(needed)
      ? `Ship the newer ${path.basename(library)} with an RPATH, link it statically, or build with an older compiler.`
      : 'Supply the version that it was built against.';
  return `${subject}needs ${needed}, and ${library} ${highest ? `goes only up to ${highest}` : 'lacks it'}. ${cure}`;
}

function oldDependencies(evidence: LibraryEvidence): Verdict[] {
  const gaps = evidence.library.status === 'loaded' ? [] : (evidence.links?.gaps ?? []);
  if (gaps.length > 0)
    return gaps.map((gap) =>
      aboutLibrary(
        evidence,
        `version:${path.basename(gap.user)}:${gap.needed}`,
        'error',
        explainGap(gap, evidence),
      ),
    );
  const complaint = loaderComplaint(evidence);
  if (complaint?.about !== 'version') return [];
  return [
    aboutLoad(
      evidence,
      `version:${complaint.version}`,
      `needs ${complaint.version}, which ${complaint.library} lacks. Supply a newer one, or build on an older system.`,
    ),
  ];
}

export const abiMismatch: Rule = {
  id: 'abi-mismatch',
  summary: 'The plugin was built for another machine, system or host.',
  library: (evidence) => [...otherMachine(evidence), ...oldDependencies(evidence)],
};
