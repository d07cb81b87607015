import { abis } from '../runtimes/mxnet/abi';
import { aboutLibrary, aboutLoad } from './about-library';
import { loaderComplaint } from './loader-text';
import type { Rule } from './rule';

const knownAbis = Object.entries(abis)
  .map(([version, { releases }]) => `${version} (MXNet ${releases})`)
  .join(', ');

export const abiMismatch: Rule = {
  id: 'abi-mismatch',
  summary: 'The plugin was built for another machine, system or host.',
  library(evidence) {
    const { file, host, load } = evidence;
    if (file.binary && file.binary.architecture !== host.architecture) {
      const predicate = `is built for ${file.binary.architecture}, and this machine is ${host.architecture}. Build it for this machine, or inspect it on that one.`;
      return [aboutLibrary(evidence, 'error', predicate)];
    }
    if (load?.failure?.cause === 'unknown-abi') {
      const predicate = `has MXNet extension ABI ${load.failure.version}, which no release accepts and Opvet will not call. Build it against a release's lib_api.h: ABI ${knownAbis}.`;
      return [aboutLoad(evidence, predicate)];
    }
    const complaint = loaderComplaint(evidence);
    if (complaint?.about !== 'version') return [];
    return [
      aboutLoad(
        evidence,
        `needs version ${complaint.version}, which ${complaint.library} lacks. Supply a newer one, or build on an older system.`,
      ),
    ];
  },
};
