// Which of a run's incidents the rules hear of, and their findings.
import { hasLostStatics } from '../data/incident';
import type { Incident, Site } from '../data/incident';
import { judge } from './judge';

/** Told from the files alone, before the slow search for source lines. */
export function mayMatter(incident: Incident): boolean {
  if (incident.kind === 'dangling') {
    // What any host of that kind does is not the plugin's fault.
    if (incident.holds === 'registry' && incident.wasGivenToProbe) return false;
    // NODELETE is a choice, and makes closing safe.
    return !(incident.isMasked && incident.isNoDelete);
  }
  if (incident.kind === 'late-shutdown')
    return incident.crash !== undefined || incident.providers.some(hasLostStatics);
  if (incident.kind !== 'still-mapped') return true;
  // With no cause in sight, the library is most likely another one's dependency.
  return !incident.isForeign && Boolean(incident.pin ?? incident.localAt ?? incident.reopenedAt);
}

/** What a language binding does inside itself, as its process ends, is not the user's to mend. */
function isInUsersCode(incident: Incident): boolean {
  const isTheirs = (...sites: (Site | undefined)[]) =>
    incident.crash !== undefined || sites.some((site) => site?.places.length);
  switch (incident.kind) {
    case 'env-under-session':
      return isTheirs(incident.site, incident.sessionAt);
    case 'env-missing':
      return isTheirs(incident.site, incident.lastRelease);
    case 'late-shutdown':
      return isTheirs(incident.site, ...incident.providers.map((each) => each.registeredAt));
    default:
      return true;
  }
}

export function isUnexplainedCrash(incident: Incident): boolean {
  return incident.kind === 'crash' && !incident.unloaded;
}

/** Each finding with the incident behind it. `program` is where one with no other place goes. */
export function judgeIncidents(all: Incident[], program: string) {
  const incidents = all.filter(isInUsersCode);
  return incidents.flatMap((incident) => {
    const others = incidents.filter((other) => other !== incident);
    const findings = judge((rule) => rule.run?.({ incident, others, program }));
    return findings.map((finding) => ({ finding, incident }));
  });
}
