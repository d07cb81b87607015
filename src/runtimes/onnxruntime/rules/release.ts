// Whether a plugin fits the user's release of ONNX Runtime.
import type { LibraryFault } from '../../../data/finding';
import type { LibraryEvidence } from '../../../data/library-evidence';
import { isRuntimeName } from '../names';
import { declaredApi } from '../operator';
import { apiOf, bringsOwnRuntime, releaseOf, runtimeLink } from '../release';

/** These refuse, and accept, an operator that declares a newer version than their own. 1.28 is untried. */
const lastStrictApi = 27;
export const firstLenientApi = 29;

export function newerApi({ host, load, library }: LibraryEvidence): LibraryFault[] {
  if (!host || !load) return [];
  const api = apiOf(host.release);
  const declared = declaredApi(library);
  const { insistsOnApi: asked = 0 } = load;
  const wanted = Math.max(asked, api <= lastStrictApi ? declared : 0);
  if (wanted <= api) return [];

  const byOperators = 'Its operators declare that version, and a model that uses one fails to load';
  const effect =
    asked === wanted
      ? 'GetApi returns NULL there'
      : `${asked ? `GetApi(${asked}) returns NULL there. ` : ''}${byOperators}`;
  const oldest = Math.max(asked, Math.min(declared, firstLenientApi));
  const predicate = `is built for API ${wanted}; your runtime is ${host.release} (${host.path}), which goes up to API ${api}. ${effect}. Build with the headers of 1.${api} or earlier, or use ONNX Runtime 1.${oldest} or later.`;
  return [{ about: 'newer-api', severity: host.isNamed ? 'error' : 'warning', predicate }];
}

export function exactRelease({ file, library, host }: LibraryEvidence): LibraryFault[] {
  const versions =
    file.binary?.neededVersions
      .filter((need) => isRuntimeName(need.library))
      .map(({ version }) => version) ?? [];
  const link = runtimeLink(library);
  const release = releaseOf(versions)?.name ?? /\.so\.(\d+\.\d+\.\d+)$/.exec(link?.name ?? '')?.[1];
  if (!release || !link) return [];

  const about = 'exact-release';
  const cure =
    'Drop the link, and take the API from the second argument of RegisterCustomOps (in C++, with ORT_API_MANUAL_INIT).';
  if (host && host.release !== release) {
    const loadsSecond = bringsOwnRuntime(library, host.soname);
    const predicate = `links ONNX Runtime ${release} exactly, and your runtime is ${host.release} (${host.path}).${loadsSecond ? ' The process gets both, and their objects must not be mixed.' : ''} ${cure}`;
    return [{ about, severity: host.isNamed && !loadsSecond ? 'error' : 'warning', predicate }];
  }
  if (link.path) return [];
  const predicate = `links ONNX Runtime ${release} exactly, as ${link.name}, which is not on its search path. It loads only into a host that has loaded that library, and Python's package does not. ${cure}`;
  return [{ about, severity: 'info', predicate }];
}
