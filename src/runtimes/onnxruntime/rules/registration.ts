// What ONNX Runtime accepts at registration, and refuses or crashes on as it makes a session.
import type { LibraryFault } from '../../../data/finding';
import type { Library } from '../../../data/library';
import type { ChosenHost } from '../../../data/links';
import { newestApi } from '../element-support';
import { registryOf } from '../model/registry';
import { apiOf } from '../release';
import { functionFaults } from './refusals/functions';
import { overloadFaults } from './refusals/overloads';
import { atLoad, comparesFirstOverload, refusal } from './refusals/refusal';
import { schemaFaults, typeFaults } from './refusals/schema';

function* faultsIn(library: Library, api: number): Generator<LibraryFault> {
  const seen = new Set<string>();
  const repeated = new Set(library.domains.filter((name) => seen.has(name) || !seen.add(name)));
  for (const domain of repeated)
    yield refusal(
      `repeated-domain:${domain}`,
      `adds two domains named "${domain}". ${atLoad} Put its operators in one.`,
    );

  for (const { domain, overloads } of registryOf([library]).values()) {
    for (const [index, operator] of overloads.entries()) {
      const isCompared = index > 0 || api >= comparesFirstOverload;
      yield* functionFaults(operator, api, isCompared);
      yield* typeFaults(operator, api);
    }
    yield* schemaFaults(overloads, api);
    // A domain that is added twice has each operator twice.
    if (!repeated.has(domain)) yield* overloadFaults(overloads, api);
  }
}

/** The user's release has the last word. With none, the newest has. */
export function registrationFaults(library: Library, host?: ChosenHost): LibraryFault[] {
  const api = host ? apiOf(host.release) : newestApi;
  const own = [...faultsIn(library, api)];
  if (!host || api >= newestApi) return own;

  const newest = [...faultsIn(library, newestApi)];
  const keysOf = (faults: LibraryFault[]) => new Set(faults.map(({ about }) => about));
  const [ownKeys, newestKeys] = [keysOf(own), keysOf(newest)];
  const onlyOwn = (fault: LibraryFault): LibraryFault => ({
    ...fault,
    severity: host.isNamed ? fault.severity : 'warning',
    predicate: `${fault.predicate} That is so in your runtime, ${host.release}, and no longer in 1.${newestApi}.`,
  });
  const onlyNewest = (fault: LibraryFault): LibraryFault => ({
    ...fault,
    severity: 'info',
    predicate: `${fault.predicate} That is so in 1.${newestApi}, and not yet in your runtime, ${host.release}.`,
  });
  return [
    ...own.map((fault) => (newestKeys.has(fault.about) ? fault : onlyOwn(fault))),
    ...newest.filter(({ about }) => !ownKeys.has(about)).map(onlyNewest),
  ];
}
