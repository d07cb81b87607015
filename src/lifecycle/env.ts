// ONNX Runtime has one Env. Every create after the first only adds to its count.
import type { EventOf } from '../data/event';
import type { EnvCall, EnvHistory, IncidentOf, Site } from '../data/incident';
import { totalOf } from '../data/incident';
import type { EnvSetting } from '../data/source-facts';
import type { AddressSpace } from './address-space';
import type { Hold } from './holds';
import { addHold, dropHolds } from './holds';
import type { Life, Records } from './records';
import type { Sessions } from './sessions';

const mostCountChanges = 200;
const mostCallSites = 50;

type Settings = Pick<EventOf<'env-create'>, 'level' | 'logger' | 'loggerData' | 'pools'>;

/** The Env from one first create to its last release. */
interface Generation {
  settings: Settings;
  createdAt: Site;
  history: EnvHistory;
  holds: Map<string, Hold>;
  life: Life;
}

export interface EnvParts {
  space: AddressSpace;
  records: Records;
  sessions: Sessions;
  /** Whether a call is Opvet's own. */
  isOurs: (site: Site) => boolean;
}

const moduleOf = ({ site }: EnvCall) => site.frames[0]?.module;
const callsBy = (module: string | undefined, calls: EnvCall[]) =>
  totalOf(calls.filter((call) => moduleOf(call) === module));

function tally(calls: EnvCall[], site: Site): void {
  // Past the limit, a call is counted with the last one.
  const known = calls.find((call) => call.site === site) ?? calls[mostCallSites - 1];
  if (known) known.times++;
  else calls.push({ site, times: 1 });
}

/** Every create returns the same pointer, so a release can only be matched to its own module's. */
function surplusOf({ creates, releases }: EnvHistory): Site | undefined {
  const within = (calls: EnvCall[], call: EnvCall) => callsBy(moduleOf(call), calls);
  const unbalanced = creates.filter((call) => within(creates, call) > within(releases, call));
  return (unbalanced.findLast((call) => within(creates, call) > 1) ?? unbalanced.at(-1))?.site;
}

export class Env {
  /** In a forked child this starts at the parent's. */
  count = 0;
  private current: Generation | undefined;
  private lastRelease: Site | undefined;

  constructor(private readonly parts: EnvParts) {}

  /** A copy, without Opvet's own calls. */
  get history(): EnvHistory {
    const theirs = (calls: EnvCall[] = []) =>
      calls.filter(({ site }) => !this.parts.isOurs(site)).map((call) => ({ ...call }));
    return {
      creates: theirs(this.current?.history.creates),
      releases: theirs(this.current?.history.releases),
    };
  }

  create(event: EventOf<'env-create'>): void {
    const site = this.parts.space.siteOf(event);
    if (this.count === 0) this.current = this.begin(event, site);
    else if (this.current) this.noteIgnored(this.current, event, site);
    if (this.current) tally(this.current.history.creates, site);
    this.changeCount(1, site);
  }

  release(event: EventOf<'env-release'>, isExiting: boolean): void {
    const { space, records } = this.parts;
    const site = space.siteOf(event);
    if (this.count === 0) {
      records.report({ kind: 'env-over-released', site, lastRelease: this.lastRelease }, { site });
      return;
    }
    if (this.current) tally(this.current.history.releases, site);
    this.changeCount(-1, site);
    if (this.count > 0) return;

    this.noteSessions(site, isExiting);
    this.lastRelease = site;
    records.end(this.current?.life, site);
    this.forget();
  }

  setLevel(level: number): void {
    if (this.current) this.current.settings.level = level;
  }

  setAllocator(event: EventOf<'env-allocator'>): void {
    if (!this.current) return;
    const { holds } = this.current;
    const key = `allocator of ${event.memory}`;
    const earlier = holds.get(key);
    if (earlier) dropHolds([earlier]);
    const module = this.parts.space.at(event.target);
    const givenAt = this.parts.space.siteOf(event);
    if (module) holds.set(key, addHold({ kind: 'allocator', holder: 'env', module, givenAt }));
  }

  /** Whether a module has made more creates than releases. */
  isOwedBy(module: string): boolean {
    const { creates, releases } = this.history;
    return callsBy(module, creates) > callsBy(module, releases);
  }

  /** Reports the references that are left now that nothing more can release them. */
  noteLeft(details: Pick<IncidentOf<'env-left'>, 'when' | 'runtime' | 'providers'>): void {
    const env = this.history;
    const surplus = surplusOf(env);
    if (!surplus || totalOf(env.creates) <= totalOf(env.releases)) return;
    this.parts.records.report(
      { kind: 'env-left', env, surplus, ...details },
      { site: surplus, life: this.current?.life },
    );
  }

  forget(): void {
    dropHolds(this.current?.holds.values());
    this.current = undefined;
    this.count = 0;
  }

  private begin(event: EventOf<'env-create'>, site: Site): Generation {
    const { space, records, sessions } = this.parts;
    const life = Object.assign(records.begin('env', 'Env', event.process, site), { counts: [] });
    const logger = space.at(event.logger);
    const kept = [
      ...(logger ? [{ kind: 'logger' as const, module: logger, givenAt: site }] : []),
      // The pools' threads are made at once, so only the hook that joins them is needed later.
      ...sessions.collectedBy(event.pools).filter(({ kind }) => kind === 'join-hook'),
    ];
    const holds = new Map(kept.map((item) => [item.kind, addHold({ ...item, holder: 'env' })]));
    return {
      settings: { ...event },
      createdAt: site,
      history: { creates: [], releases: [] },
      holds,
      life,
    };
  }

  private changeCount(change: number, site: Site): void {
    this.count += change;
    const counts = this.current?.life.counts;
    // The last entry always shows the latest count.
    counts?.splice(mostCountChanges - 1, 1, {
      time: this.parts.records.now,
      count: this.count,
      site,
    });
  }

  private noteIgnored(
    { settings: first, createdAt, life }: Generation,
    asked: Settings,
    later: Site,
  ): void {
    const { isOurs, records } = this.parts;
    if (isOurs(later)) return;
    const settings: EnvSetting[] = [];
    // The level that Opvet's own Env happens to have says nothing about a real host's.
    if (asked.level !== first.level && !isOurs(createdAt)) settings.push('log level');
    if (asked.logger && (asked.logger !== first.logger || asked.loggerData !== first.loggerData))
      settings.push('logger');
    // One line of code that runs twice is taken to ask for the pools that it already has.
    const [here, there] = [later, createdAt].map(({ frames }) => JSON.stringify(frames[0]));
    if (asked.pools && !(first.pools && here === there)) settings.push('thread pools');
    if (settings.length > 0)
      records.report(
        { kind: 'env-ignored', first: createdAt, later, settings },
        { site: later, life },
      );
  }

  private noteSessions(site: Site, isExiting: boolean): void {
    const { sessions, records } = this.parts;
    for (const session of sessions.alive()) {
      const report = () =>
        records.report(
          { kind: 'env-under-session', site, sessionAt: session.createdAt },
          { site, life: session.life },
        );
      // At exit, a session that is simply abandoned never needs its Env again.
      if (isExiting) session.onRelease = report;
      else {
        report();
        return;
      }
    }
  }
}
