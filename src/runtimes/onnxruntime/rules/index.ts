import type { LibraryFault } from '../../../data/finding';
import type { LibraryEvidence } from '../../../data/library-evidence';
import { howToSet } from '../../../data/setting-names';
import type { RuntimeRules } from '../../profile';
import { registrationFaults } from './registration';
import { newerApi } from './release';

function needsRealRuntime({ library, load }: LibraryEvidence): LibraryFault[] {
  const calls = load?.unsupported.join(' and ');
  if (!calls) return [];
  const about = `real-runtime:${calls}`;
  const cause = `its registration calls ${calls}, which only a real ONNX Runtime can answer. Name a libonnxruntime that has it with ${howToSet('runtime')}.`;
  const hasListed = library.operators.length + library.sections.length > 0;
  return library.status === 'loaded' && hasListed
    ? [{ about, severity: 'info', predicate: `may register more than is listed: ${cause}` }]
    : [
        {
          about,
          severity: 'error',
          predicate: `could not be listed: ${cause}`,
          quotesOutput: true,
        },
      ];
}

/** For operator libraries and providers alike. */
export const ortRules: RuntimeRules = {
  'api-version': newerApi,
  'missing-dependency': needsRealRuntime,
  'invalid-registration': ({ library, load, host }) =>
    library.status === 'loaded' && load?.unsupported.length === 0
      ? registrationFaults(library, host)
      : [],
};
