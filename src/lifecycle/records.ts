// What the ledger keeps of a whole run. Each list is bounded, however long the run.
import type { Blindness, Frame, Incident, Site } from '../data/incident';
import type { TimedReport } from '../data/sanitizer';
import type { Bar, BarKind } from '../data/trace';

const mostBarsOfAKind = 300;
const mostIncidents = 200;
const mostSites = 20_000;

/** A bar whose places have not been looked up yet. */
export interface Life extends Omit<Bar, 'startedAt' | 'endedAt' | 'counts'> {
  startedAt?: Site;
  endedAt?: Site;
  counts?: { time: number; count: number; site: Site }[];
}

type Unstamped<Each = Incident> = Each extends unknown ? Omit<Each, 'time' | 'bar'> : never;

/** Incidents of one kind, `topic` and `site` are repeats of each other. */
interface Filing {
  topic?: string;
  site?: Site;
  /** The bar of the timeline that it goes on. */
  life?: Life;
  /** Another bar that it is about, such as the session that holds a library. */
  involved?: Life;
}

export const nowhere: Site = { frames: [], places: [] };

export class Records {
  /** Milliseconds from the first event to the current one. */
  now = 0;
  readonly lives = new Set<Life>();
  /** How many of each kind began, those past the limit included. */
  readonly born: Record<BarKind, number> = { library: 0, env: 0, session: 0, thread: 0 };
  readonly blindness = new Set<Blindness>();
  readonly sanitized: TimedReport[] = [];
  private readonly incidentsByKey = new Map<string, Incident>();
  private readonly sites = new Map<string, Site>();
  private lastId = 0;

  get incidents(): Incident[] {
    return [...this.incidentsByKey.values()];
  }

  site(frames: Frame[]): Site {
    const key = keyOf(frames);
    const site = this.sites.get(key) ?? { frames, places: [] };
    if (this.sites.size === mostSites) this.sites.clear();
    this.sites.set(key, site);
    return site;
  }

  begin(kind: BarKind, label: string, process: number, startedAt?: Site): Life {
    const life = { ...this.beginUnseen(kind, label, process), startedAt };
    if (++this.born[kind] <= mostBarsOfAKind) this.lives.add(life);
    return life;
  }

  /** A life that is kept only if an incident comes to be on it. */
  beginUnseen(kind: BarKind, label: string, process: number): Life {
    return { id: ++this.lastId, kind, label, process, start: this.now };
  }

  end(life: Life | undefined, endedAt?: Site): void {
    if (life) Object.assign(life, { end: this.now, endedAt });
  }

  noteSanitized(report: TimedReport['report'], program: string): void {
    if (this.sanitized.length < mostIncidents)
      this.sanitized.push({ report, program, time: this.now });
    if (this.sanitized.length === mostIncidents) this.blindness.add('many-incidents');
  }

  /** Notes an incident unless it is a repeat, and gives the one that is kept. */
  report<Each extends Unstamped>(
    body: Each,
    { topic = '', site = nowhere, life, involved }: Filing = {},
  ): Incident & Each {
    const key = [body.kind, topic, keyOf(site.frames)].join('|');
    const known = this.incidentsByKey.get(key) as (Incident & Each) | undefined;
    if (known) return known;

    const incident = { ...body, time: this.now, bar: life?.id } as Incident & Each;
    if (this.incidentsByKey.size === mostIncidents) {
      this.blindness.add('many-incidents');
      return incident;
    }
    this.incidentsByKey.set(key, incident);
    if (life) this.lives.add(life);
    if (involved) this.lives.add(involved);
    return incident;
  }
}

function keyOf(frames: Frame[]): string {
  return frames.map(({ module, offset }) => `${module}+${offset}`).join();
}
