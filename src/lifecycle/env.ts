// ONNX Runtime has one Env. Every create after the first only adds to its count.
import type { EventOf } from '../data/event';
import type { EnvCall, EnvHistory, Incident, IncidentOf, Site } from '../data/incident';
import { totalOf } from '../data/incident';
import type { AddressSpace } from './address-space';
import { isCalledBySystem } from './address-space';
import type { EnvRequest } from './env-settings';
import { ignoredOf } from './env-settings';
import type { Hold } from './holds';
import { addHold, dropHolds } from './holds';
import { decodePath } from './journal';
import type { Life, Records } from './records';
import type { Sessions } from './sessions';

const mostCountChanges = 200;
const mostCallSites = 50;

/** The Env from one first create to its last release. */
interface Generation {
  address: number;
  request: EnvRequest;
  history: EnvHistory;
  holds: Map<string, Hold>;
  life: Life;
  /** The libraries that were unloaded with more creates than releases. */
  unloaded: Set<string>;
  /** Set once its logger's data is freed. */
  freed?: { freedAt: Site; env: EnvHistory };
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
function surplusOf(
  { creates, releases }: EnvHistory,
  mayBe: (call: EnvCall) => boolean,
): Site | undefined {
  const within = (calls: EnvCall[], call: EnvCall) => callsBy(moduleOf(call), calls);
  const unbalanced = creates.filter(
    (call) => mayBe(call) && within(creates, call) > within(releases, call),
  );
  return (unbalanced.findLast((call) => within(creates, call) > 1) ?? unbalanced.at(-1))?.site;
}

export class Env {
  /** In a forked child this starts at the parent's. */
  count = 0;
  private current: Generation | undefined;
  private lastRelease: Site | undefined;
  /** The last release left a session alive, and no create has followed. */
  private strandedSession: Incident | undefined;
  /** By thread, the config entries of the create that is under way. */
  private readonly configs = new Map<number, Map<string, string>>();
  /** By thread, its last call that lacked an Env, and the only signal that can come of that. */
  private readonly suspects = new Map<number, { incident: Incident; signal?: string }>();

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

  configure({ thread, key, value }: EventOf<'env-config'>): void {
    const config = this.configs.get(thread) ?? new Map<string, string>();
    this.configs.set(thread, config.set(decodePath(key), value));
  }

  create(event: EventOf<'env-create'>): void {
    const site = this.parts.space.siteOf(event);
    const config = this.configs.get(event.thread) ?? new Map<string, string>();
    const request = { ...event, config, site };
    this.configs.delete(event.thread);
    this.suspects.clear();
    this.strandedSession = undefined;
    if (this.count === 0) this.current = this.begin(event, request);
    else if (this.current) this.noteIgnored(this.current, request);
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
    if (this.current) this.current.request.level = level;
  }

  setAllocator(event: EventOf<'env-allocator'>): void {
    if (!this.current) return;
    const { holds } = this.current;
    const key = `allocator of ${event.memory}`;
    const earlier = holds.get(key);
    if (earlier) dropHolds([earlier]);
    const module = this.parts.space.at(event.target);
    const givenAt = this.parts.space.siteOf(event);
    if (module)
      holds.set(
        key,
        addHold({ kind: 'allocator', holder: 'env', module, givenAt, life: this.current.life }),
      );
  }

  /** A call that is given an Env. */
  use(event: EventOf<'env-use'>): void {
    const { subject, thread } = event;
    this.reportFreedData();
    // A forked child does not know its parent's pointer.
    const isLive = this.count > 0 && subject === (this.current?.address ?? subject);
    if (subject !== 0 && (isLive || !this.lastRelease)) return;
    const incident = this.reportMissing(event, subject === 0 ? 'null' : 'released');
    this.suspects.set(thread, { incident });
  }

  /** The runtime throws for want of its default logger. */
  missLogger(event: EventOf<'no-logger'>): void {
    if (this.count > 0 || isCalledBySystem(this.parts.space.siteOf(event))) return;
    // A call that was given no Env has been reported already.
    const earlier = this.suspects.get(event.thread);
    if (earlier && !earlier.signal) return;
    // An exception that nothing catches ends in an abort.
    const incident = this.strandedSession ?? this.reportMissing(event);
    this.suspects.set(event.thread, { incident, signal: 'SIGABRT' });
  }

  freeLoggerData(event: EventOf<'logger-data-freed'>): void {
    if (this.current?.request.loggerData !== event.subject) return;
    this.current.freed = { freedAt: this.parts.space.siteOf(event), env: this.history };
  }

  /** What explains a crash of a thread. */
  causeIn(thread: number, signal: string): Incident | undefined {
    const suspect = this.suspects.get(thread);
    const isCause = suspect && (suspect.signal ?? signal) === signal;
    return isCause ? suspect.incident : this.reportFreedData();
  }

  noteUnload(module: string): void {
    const { creates, releases } = this.history;
    if (callsBy(module, creates) > callsBy(module, releases)) this.current?.unloaded.add(module);
  }

  /**
   * Reports the references that nothing more can release. A process that is cut short might have
   * released any, except those of a library that it has unloaded.
   */
  noteLeft(
    details: Pick<IncidentOf<'env-left'>, 'runtime' | 'providers'>,
    isCutShort = false,
  ): void {
    const env = this.history;
    if (!this.current || totalOf(env.creates) <= totalOf(env.releases)) return;
    const { unloaded, holds, life } = this.current;
    const surplus = surplusOf(env, (call) => !isCutShort || unloaded.has(moduleOf(call) ?? ''));
    if (!surplus) return;
    this.parts.records.report(
      { kind: 'env-left', env, surplus, hasCallbacks: holds.size > 0, ...details },
      { site: surplus, life },
    );
  }

  forget(): void {
    dropHolds(this.current?.holds.values());
    this.current = undefined;
    this.count = 0;
  }

  private begin(event: EventOf<'env-create'>, request: EnvRequest): Generation {
    const { site } = request;
    const { space, records, sessions } = this.parts;
    const life = Object.assign(records.begin('env', 'Env', event.process, site), { counts: [] });
    const logger = space.at(event.logger);
    const kept = [
      ...(logger ? [{ kind: 'logger' as const, module: logger, givenAt: site }] : []),
      // The pools' threads are made at once, so only the hook that joins them is needed later.
      ...sessions.collectedBy(event.pools).filter(({ kind }) => kind === 'join-hook'),
    ];
    const holds = new Map(
      kept.map((item) => [item.kind, addHold({ ...item, holder: 'env', life })]),
    );
    return {
      address: event.subject,
      request,
      unloaded: new Set(),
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

  private noteIgnored({ request: first, life }: Generation, later: EnvRequest): void {
    const { isOurs, records } = this.parts;
    if (isOurs(later.site)) return;
    // The level that Opvet's own Env happens to have says nothing about a real host's.
    const ignored = ignoredOf(isOurs(first.site) ? { ...first, level: later.level } : first, later);
    if (ignored.settings.length === 0) return;
    const sites = { first: first.site, later: later.site };
    records.report(
      { kind: 'env-ignored', ...sites, ...ignored, keepsLogger: first.logger !== 0 },
      { site: later.site, life },
    );
  }

  private reportMissing(
    event: EventOf<'env-use' | 'no-logger'>,
    given?: IncidentOf<'env-missing'>['given'],
  ): Incident {
    const site = this.parts.space.siteOf(event);
    const lastRelease = given === 'null' ? undefined : this.lastRelease;
    // One call can throw in several places of the runtime.
    const thrower = given ? undefined : site.frames[0]?.module;
    const call = { ...site, frames: site.frames.filter(({ module }) => module !== thrower) };
    const body = { kind: 'env-missing' as const, site, given, lastRelease };
    return this.parts.records.report(body, { site: call });
  }

  /** Data that is freed just before the last release does no harm, so this waits for a use or a crash. */
  private reportFreedData(): Incident | undefined {
    if (!this.current?.freed) return undefined;
    const { freed, request, life } = this.current;
    const body = { kind: 'logger-data-freed' as const, givenAt: request.site, ...freed };
    return this.parts.records.report(body, { site: freed.freedAt, life });
  }

  private noteSessions(site: Site, isExiting: boolean): void {
    const { sessions, records } = this.parts;
    for (const session of sessions.alive()) {
      const report = () => {
        this.strandedSession = records.report(
          { kind: 'env-under-session', site, sessionAt: session.createdAt },
          { site, life: session.life },
        );
      };
      // At exit, a session that is simply abandoned never needs its Env again.
      if (isExiting) session.onRelease = report;
      else {
        report();
        return;
      }
    }
  }
}
