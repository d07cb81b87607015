// A library that does not fit the chosen PyTorch.
import type { LibraryFault } from '../../../data/finding';
import type { LibraryEvidence } from '../../../data/library-evidence';
import { howToSet } from '../../../data/setting-names';
import { stringAbis } from '../abi';
import { fitOf, sightingsOf } from '../evidence';
import type { TorchFit } from '../evidence';

/** A block whose key, as this PyTorch reads its number, is not the one that the source has. */
function wrongKey(evidence: LibraryEvidence, { writtenKeys }: TorchFit): string | undefined {
  const blocks = sightingsOf(evidence).blocks.filter(({ key }) => key);
  // After a crash, a block may be missing only because it never started.
  const isWhole = evidence.library.status === 'loaded';
  for (const [namespace, key] of writtenKeys) {
    const seen = blocks.flatMap((each) =>
      each.namespace === namespace && each.key ? each.key : [],
    );
    const written = writtenKeys.flatMap((each) => (each[0] === namespace ? each[1] : []));
    const stray = seen.find((each) => !written.includes(each));
    if (stray && !seen.includes(key) && (isWhole || seen.length >= written.length))
      return `its ${key} kernels of ${namespace} are registered for ${stray}`;
  }
  return undefined;
}

function signOfOtherRelease(
  evidence: LibraryEvidence,
  fit: TorchFit,
): [string, LibraryFault['severity']] | undefined {
  const { lacking, otherHeaders } = fit;
  if (lacking) {
    const more = lacking.count > 1 ? ` and ${lacking.count - 1} more of PyTorch's symbols` : '';
    return [`it uses ${lacking.example}${more}, which this one does not have`, 'error'];
  }
  const keys = wrongKey(evidence, fit);
  if (keys) return [`${keys}, since the keys have other numbers there`, 'error'];
  if (!otherHeaders) return undefined;
  const sign = `it has an assertion from ${otherHeaders.example}, where this one has none`;
  return evidence.library.status === 'loaded'
    ? [`${sign}. It loads, but its kernels may land on the wrong keys, or crash`, 'warning']
    : [sign, 'error'];
}

export function otherBuild(evidence: LibraryEvidence): LibraryFault[] {
  const fit = fitOf(evidence);
  if (!fit) return [];
  const { torch, wantedStringAbi, lacking, otherHeaders, isStable } = fit;
  const choose = `name the one that built it with ${howToSet('torch')}`;
  const fault = (about: string, severity: LibraryFault['severity'], predicate: string) => [
    { about, severity, predicate, explainsEnding: true },
  ];
  if (lacking && wantedStringAbi)
    return fault(
      'string-abi',
      'error',
      `was built with another std::string ABI than ${torch}. Rebuild it with -D_GLIBCXX_USE_CXX11_ABI=${stringAbis[wantedStringAbi].macro}.`,
    );
  const [sign, severity] = signOfOtherRelease(evidence, fit) ?? [];
  if (!sign || !severity) return [];
  if (isStable)
    return fault(
      'other-release',
      severity,
      `needs a newer release than ${torch}: ${sign}. Lower TORCH_TARGET_VERSION and rebuild it, or ${choose}.`,
    );
  const built = otherHeaders ? ` Its headers were in ${otherHeaders.folder}.` : '';
  return fault(
    'other-release',
    severity,
    `was built for another release than ${torch}: ${sign}.${built} Rebuild it against this PyTorch, as with pip install --no-build-isolation, or ${choose}.`,
  );
}

export function needsGpuBuild(evidence: LibraryEvidence): LibraryFault[] {
  const { torch = '', lackedGpuLibrary } = fitOf(evidence) ?? {};
  if (!lackedGpuLibrary) return [];
  const predicate = `is built for a GPU and needs ${lackedGpuLibrary}, which ${torch} does not have, so it cannot be imported there. Install a GPU build of PyTorch, or build the library for the CPU alone.`;
  return [{ about: 'gpu-build', severity: 'error', predicate }];
}

/** Python and the GPU toolkit are only stand-ins. */
export function needsRealPart({ load }: LibraryEvidence): LibraryFault[] {
  const calls = load?.unsupported ?? [];
  if (calls.length === 0) return [];
  const predicate = `calls ${calls.join(' and ')} as it loads, for which Opvet has only a stand-in. That is a limit of Opvet, not a fault in the library.`;
  return [{ about: 'stand-in', severity: 'info', predicate }];
}
