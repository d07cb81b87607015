// The load-unload check closes a library even if its host never does. What comes of that is only a hint.
import type { CheckEvidence } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { Incident } from '../../data/incident';
import { judgeIncidents } from '../incidents';

const comesOfClosing = (incident: Incident) =>
  incident.kind === 'dangling' || (incident.kind === 'crash' && incident.unloaded !== undefined);

/** Whether a leftover thread wakes before the child ends is chance, and must not change the message. */
const withoutCrash = (incident: Incident): Incident =>
  incident.kind === 'dangling' ? { ...incident, crash: undefined } : incident;

/** Gives the evidence as it would be had the library stayed open, and hints for the rest. */
export function excuseClosing(evidence: CheckEvidence): [CheckEvidence, hints: Finding[]] {
  const { name, listed, listing, incidents } = evidence;
  const why = listed.library.unload?.keptByHost;
  if (name !== 'load-unload' || !why) return [evidence, []];

  const excused = incidents.filter(comesOfClosing);
  const hints = judgeIncidents(excused.map(withoutCrash), listed.library.path).map(
    ({ finding }): Finding => ({
      ...finding,
      severity: 'info',
      message: `${finding.message} This is only a hint: ${why}`,
    }),
  );
  const rest = {
    ...evidence,
    incidents: incidents.filter((each) => !comesOfClosing(each) && each.kind !== 'still-mapped'),
  };
  if (!excused.some(({ crash }) => crash)) return [rest, hints];
  const ending = { by: 'finishing' } as const;
  const library = { ...listing.library, status: 'loaded' } as const;
  return [{ ...rest, ending, listing: { library, load: { ...listing.load, ending } } }, hints];
}
