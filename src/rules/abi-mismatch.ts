import path from 'node:path';
import type { Linkage } from '../data/binary';
import type { LibraryEvidence } from '../data/library-evidence';
import { flatten } from '../data/links';
import type { VersionGap } from '../data/links';
import { abis } from '../runtimes/mxnet/abi';
import { isRuntimeName } from '../runtimes/onnxruntime/profile';
import { releaseOf } from '../runtimes/onnxruntime/release';
import { aboutLibrary, aboutLoad } from './verdicts/about-library';
import { loaderComplaint } from './verdicts/loader-text';
import type { Rule, Verdict } from './rule';

const systems: Record<Linkage['format'], string> = {
  elf: 'Linux',
  pe: 'Windows',
  'mach-o': 'macOS',
};

const knownAbis = Object.entries(abis)
  .map(([version, { releases }]) => `${version} (MXNet ${releases})`)
  .join(', ');

function otherMachine(evidence: LibraryEvidence): Verdict[] {
  const {
    file: { binary },
    host,
  } = evidence;
  if (!binary || (binary.format === host.format && binary.architecture === host.architecture))
    return [];
  const [theirs, ours] = [binary, host].map(
    ({ format, architecture }) => `${systems[format]} on ${architecture}`,
  );
  return [
    aboutLibrary(
      evidence,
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
    return gaps.map((gap) => aboutLibrary(evidence, 'error', explainGap(gap, evidence)));
  const complaint = loaderComplaint(evidence);
  if (complaint?.about !== 'version') return [];
  return [
    aboutLoad(
      evidence,
      `needs ${complaint.version}, which ${complaint.library} lacks. Supply a newer one, or build on an older system.`,
    ),
  ];
}

function exactRelease(evidence: LibraryEvidence): Verdict[] {
  const {
    file: { binary },
    library,
    runtime,
  } = evidence;
  const versions =
    binary?.neededVersions
      .filter((need) => isRuntimeName(need.library))
      .map(({ version }) => version) ?? [];
  const link = flatten(library.dependencies).find(({ dependency }) =>
    isRuntimeName(dependency.name),
  )?.dependency;
  const release = releaseOf(versions)?.name ?? /\.so\.(\d+\.\d+\.\d+)$/.exec(link?.name ?? '')?.[1];
  if (!release || !link || library.kind !== 'ort-custom-ops') return [];

  const cure =
    'Drop the link, and take the API from the second argument of RegisterCustomOps (in C++, with ORT_API_MANUAL_INIT).';
  if (runtime && runtime.release !== release) {
    // Up to 1.16 each release has its own soname.
    const loadsSecond = link.path !== undefined && link.name.endsWith(release);
    return [
      aboutLibrary(
        evidence,
        runtime.isNamed && !loadsSecond ? 'error' : 'warning',
        `links ONNX Runtime ${release} exactly, and your runtime is ${runtime.release} (${runtime.path}).${loadsSecond ? ' The process gets both, and their objects must not be mixed.' : ''} ${cure}`,
      ),
    ];
  }
  if (link.path) return [];
  return [
    aboutLibrary(
      evidence,
      'info',
      `links ONNX Runtime ${release} exactly, as ${link.name}, which is not on its search path. It loads only into a host that has loaded that library, and Python's package does not. ${cure}`,
    ),
  ];
}

function unknownAbi(evidence: LibraryEvidence): Verdict[] {
  const failure = evidence.load?.failure;
  if (failure?.cause !== 'unknown-abi') return [];
  return [
    aboutLoad(
      evidence,
      `has MXNet extension ABI ${failure.version}, which no release accepts and Opvet will not call. Build it against a release's lib_api.h: ABI ${knownAbis}.`,
    ),
  ];
}

export const abiMismatch: Rule = {
  id: 'abi-mismatch',
  summary: 'The plugin was built for another machine, system or host.',
  library: (evidence) =>
    [otherMachine, oldDependencies, exactRelease, unknownAbi].flatMap((judge) => judge(evidence)),
};
