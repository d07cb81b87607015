// Completes the ledger's incidents with what only the files can tell.
import { demangle } from '../../binary/demangle';
import { readBinary, readLinkage, readUniqueHomes } from '../../binary/read-binary';
import type { Incident, IncidentOf } from '../../data/incident';
import { whyPinned } from '../../runtimes/unload-advice';
import { isCalledByProbe, isForeign, lookUpPlaces, sitesIn } from './places';

/** With the places where the file's unique symbols are written, of which one may be the user's. */
function pinOf(library: string): IncidentOf<'still-mapped'>['pin'] {
  const { binary } = readBinary(library, () => false);
  const uniqueSymbol = binary?.uniqueSymbol && demangle(binary.uniqueSymbol);
  const pin = binary && whyPinned({ ...binary, uniqueSymbol });
  if (!pin) return undefined;
  const frames = binary.noDelete
    ? []
    : readUniqueHomes(library).map((offset) => ({ module: library, offset }));
  return { ...pin, site: { frames, places: [] } };
}

function hasStatics(library: string): boolean {
  const { imports = [] } = readBinary(library, () => false).binary ?? {};
  return imports.some(({ name }) => name === '__cxa_atexit');
}

export function withFileFacts(incident: Incident): Incident {
  if (incident.kind === 'late-shutdown') {
    const providers = incident.providers.map((provider) => ({
      ...provider,
      hasStatics: provider.isPastStatics && hasStatics(provider.library),
    }));
    return { ...incident, providers };
  }
  if (incident.kind === 'still-mapped')
    return isForeign(incident.library)
      ? { ...incident, isForeign: true }
      : { ...incident, pin: pinOf(incident.library) };
  if (incident.kind !== 'dangling') return incident;
  return {
    ...incident,
    isNoDelete: incident.isMasked && readLinkage(incident.library).binary?.noDelete,
    wasGivenToProbe: isCalledByProbe(incident.givenAt),
  };
}

/** Fills in the user's source lines, and gives a caveat about them if there is one. */
export async function placeIncidents(incidents: Incident[]): Promise<string | undefined> {
  const caveat = await lookUpPlaces(sitesIn(incidents));
  for (const incident of incidents) {
    const site = incident.kind === 'still-mapped' ? incident.pin?.site : undefined;
    // These frames are alternatives, not a call stack.
    if (site) site.places = site.places.filter(({ location }) => location.line).slice(0, 1);
  }
  return caveat;
}
