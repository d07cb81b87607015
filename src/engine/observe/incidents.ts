// Completes the ledger's incidents with what only the files can tell.
import { demanglerFrom } from '../../binary/demangle';
import { readBinary, readLinkage, readUniqueHomes } from '../../binary/read-binary';
import type { Incident, IncidentOf } from '../../data/incident';
import { whyPinned } from '../../runtimes/unload-advice';
import { isForeign, lookUpPlaces, sitesIn } from './places';

/** Gives the places where the file's unique symbols are written, of which one may be the user's. */
function addPin(incident: IncidentOf<'still-mapped'>, distFolder: string): void {
  const { binary } = readBinary(incident.library, () => false);
  const uniqueSymbol = binary?.uniqueSymbol && demanglerFrom(distFolder)(binary.uniqueSymbol);
  const pin = binary && whyPinned({ ...binary, uniqueSymbol });
  if (!pin) return;
  const frames = binary.noDelete
    ? []
    : readUniqueHomes(incident.library).map((offset) => ({ module: incident.library, offset }));
  incident.pin = { ...pin, site: { frames, places: [] } };
}

export async function completeIncidents(
  distFolder: string,
  all: Incident[],
): Promise<{ incidents: Incident[]; caveat?: string }> {
  const incidents = all.filter((incident) => {
    // NODELETE is a choice, and makes closing safe.
    if (incident.kind === 'dangling' && incident.isMasked)
      return !readLinkage(incident.library).binary?.noDelete;
    if (incident.kind !== 'still-mapped') return true;
    if (isForeign(incident.library)) return false;
    addPin(incident, distFolder);
    // With no cause in sight, the library is most likely another one's dependency.
    return Boolean(incident.pin ?? incident.localAt ?? incident.reopenedAt);
  });
  const caveat = await lookUpPlaces(sitesIn(incidents));
  for (const incident of incidents) {
    const site = incident.kind === 'still-mapped' ? incident.pin?.site : undefined;
    // These frames are alternatives, not a call stack.
    if (site) site.places = site.places.filter(({ location }) => location.line).slice(0, 1);
  }
  // What a language binding does inside itself, as its process ends, is not the user's to mend.
  const isTheirs = (incident: Incident) =>
    incident.kind !== 'env-under-session' ||
    incident.site.places.length + incident.sessionAt.places.length > 0;
  return { incidents: incidents.filter(isTheirs), caveat };
}
