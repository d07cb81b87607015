// Follows one process: hands each event to the part of the ledger that it concerns.
import path from 'node:path';
import type { Event, EventOf } from '../data/event';
import { exitFateOf } from '../data/env-at-exit';
import type { Crash, Incident, Site } from '../data/incident';
import type { Module } from './address-space';
import { AddressSpace, isCalledBySystem } from './address-space';
import { Env } from './env';
import type { Family } from './family';
import { signalName } from './journal';
import { Libraries } from './libraries';
import { Providers } from './providers';
import type { Records } from './records';
import { nowhere } from './records';
import { JournalledReports } from './sanitizer/journalled';
import { Sessions } from './sessions';
import { Threads } from './threads';

export class Process {
  readonly space: AddressSpace;
  runtime: { module: Module; version: string } | undefined;
  hasEnded = false;
  private readonly sessions: Sessions;
  private readonly env: Env;
  private readonly threads: Threads;
  private readonly libraries: Libraries;
  private readonly providers: Providers;
  private readonly reports: JournalledReports;
  private exitingThread: number | undefined;
  private crash: Crash | undefined;

  constructor(
    private readonly records: Records,
    private readonly family: Family,
    isOurs: (site: Site) => boolean,
    parent?: Process,
  ) {
    const space = (this.space = new AddressSpace(records));
    this.sessions = new Sessions(space, records);
    this.env = new Env({ space, records, sessions: this.sessions, isOurs });
    this.threads = new Threads(space, records);
    this.libraries = new Libraries(space, records, this.env, (module) => this.beforeUnload(module));
    this.providers = new Providers(space, records, this.sessions, this.libraries);
    this.reports = new JournalledReports(space, (report) =>
      records.noteSanitized(report, space.modules[0]?.path ?? ''),
    );
    // The Env references and threads that a child inherits are its parent's to answer for.
    for (const module of parent?.space.modules ?? [])
      space.add({ ...module, holds: new Set(), life: undefined });
    this.env.count = parent?.env.count ?? 0;
    if (parent) this.sessions.inherit(parent.sessions);
  }

  get hasEnv(): boolean {
    return this.env.count > 0;
  }

  private get isExiting(): boolean {
    return this.exitingThread !== undefined;
  }

  // prettier-ignore
  take(event: Event): void {
    const { libraries, sessions, env, threads, providers } = this;
    switch (event.type) {
      case 'load': libraries.load(event); break;
      case 'open': libraries.open(event); break;
      case 'close': libraries.close(event); break;
      case 'closed': libraries.closed(event); break;
      case 'unloading': case 'unloaded': libraries.depart(event); break;
      case 'runtime': this.noteRuntime(event); break;
      case 'hold': this.hold(event); break;
      case 'options': sessions.createOptions(event); break;
      case 'add-domain': sessions.addDomain(event); break;
      case 'use-options': sessions.useOptions(event); break;
      case 'session': sessions.createSession(event); break;
      case 'release': sessions.release(event); break;
      case 'env-config': env.configure(event); break;
      case 'env-create': env.create(event); break;
      case 'env-release': this.releaseEnv(event); break;
      case 'env-use': env.use(event); break;
      case 'no-logger': env.missLogger(event); break;
      case 'logger-data-freed': env.freeLoggerData(event); break;
      case 'env-level': env.setLevel(event.subject); break;
      case 'env-allocator': env.setAllocator(event); break;
      case 'provider-registering': providers.beginRegistering(event); break;
      case 'provider-registered': providers.register(event); break;
      case 'provider-chosen': providers.choose(event); break;
      case 'provider-unregistering': providers.unregister(event, this.isExiting); break;
      case 'exit-mark': providers.mark(event); break;
      case 'exit-mark-reached': providers.reachMark(event); break;
      case 'returned': providers.endShutdown(event); break;
      case 'thread': threads.start(event); break;
      case 'thread-end': threads.end(event); break;
      case 'local-destroying': threads.beginDestroying(event); break;
      case 'local-wrote-freed': this.noteOutlived(event.thread); break;
      case 'local-destroyed': threads.endDestroying(event); break;
      case 'crash': this.noteCrash(event); break;
      case 'crash-stack': this.noteCrashStack(event); break;
      case 'sanitizer-stack': this.reports.noteStack(event); break;
      case 'sanitizer-text': this.reports.noteText(event); break;
      case 'exiting': this.exitingThread ??= event.thread; break;
      case 'exited': this.end('exit'); break;
      default: break;
    }
  }

  /** Without `when` the process crashed, was killed or was replaced, and may have had releases still to make. */
  end(when?: 'exit'): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.libraries.finishUnloading();
    this.noteEnvLeft(when === undefined);
  }

  private releaseEnv(event: EventOf<'env-release'>): void {
    this.env.release(event, this.isExiting);
    if (!this.hasEnv) this.providers.releaseAll(event, this.isExiting);
  }

  private hold(event: EventOf<'hold'>): void {
    if (event.kind === 'thread-local') this.threads.addLocal(event);
    else if (['operator', 'logger', 'create-hook', 'join-hook'].includes(event.kind))
      this.sessions.hold(event);
    else this.libraries.hold(event);
  }

  private noteRuntime({ subject, version, process }: EventOf<'runtime'>): void {
    const module = this.space.at(subject);
    if (!module) return;
    this.runtime = { module, version };
    this.libraries.show(module, process);
  }

  private noteEnvLeft(isCutShort = false): void {
    const providers = this.providers.modules.map((module) => path.basename(module.path));
    this.env.noteLeft({ providers, runtime: this.runtime?.version ?? '' }, isCutShort);
  }

  private beforeUnload(module: Module): void {
    this.env.noteUnload(module.path);
    if (module !== this.runtime?.module) return;
    this.noteEnvLeft();
    this.env.forget();
  }

  private noteCrashStack(event: EventOf<'crash-stack'>): void {
    if (this.crash?.site !== nowhere) return;
    this.crash.site = this.space.siteOf(event);
    if (!this.runtime || event.thread !== this.exitingThread) return;
    // Once the runtime's own destructor tears the Env down, it is too late for any release.
    const { module, version } = this.runtime;
    if (exitFateOf(version) !== 'abandoned' && isCalledBySystem(this.crash.site, module.path))
      this.noteEnvLeft();
  }

  private noteOutlived(thread: number, unloaded?: Module) {
    const local = this.threads.destroying.get(thread);
    if (!local) return undefined;
    const { module, givenAt: site } = local;
    const body = {
      kind: 'local-outlived' as const,
      library: module.path,
      site,
      unloaded: unloaded && describe(unloaded),
    };
    return this.records.report(body, { site, life: module.life });
  }

  private runtimeCauses(thread: number, signal: string): Incident[] {
    const cause = this.providers.causeIn(thread) ?? this.env.causeIn(thread, signal);
    return cause ? [cause] : [];
  }

  /** Puts the crash on the incidents that explain it. If none does, it is an incident itself. */
  private noteCrash(event: EventOf<'crash'>): void {
    const { signal, code, data, thread } = event;
    if (this.crash) return;
    const crash = (this.crash = { signal: signalName(signal), site: nowhere });
    this.libraries.finishUnloading();
    const unloaded = this.space.formerlyAt(code) ?? this.space.formerlyAt(data);

    const outlivesLibrary = unloaded ?? this.threads.destroying.get(thread)?.module.closedAt;
    const outlived = outlivesLibrary && this.noteOutlived(thread, unloaded);
    const causes: Incident[] = outlived
      ? [outlived]
      : [...(unloaded?.incidents ?? []), ...(this.sessions.underway.get(thread) ?? [])];
    if (causes.length === 0 && !unloaded) causes.push(...this.runtimeCauses(thread, crash.signal));
    for (const incident of causes) incident.crash = crash;
    if (causes.length === 0) this.noteBareCrash(event, crash, unloaded);
    this.end();
  }

  private noteBareCrash(event: EventOf<'crash'>, crash: Crash, unloaded?: Module): void {
    if (unloaded || this.family.isRoot(event.process)) {
      const body = { kind: 'crash' as const, crash, unloaded: unloaded && describe(unloaded) };
      const topic = `${crash.signal} ${unloaded?.path ?? ''}`;
      this.records.report(body, { topic, life: unloaded?.life });
    } else this.family.noteChildCrash(event, crash);
  }
}

function describe({ path: library, closedAt = nowhere }: Module) {
  return { library, closedAt };
}
