// What every check of one order shares: the host, the subject, and the journal.
import { writeSync } from 'node:fs';
import path from 'node:path';
import type { Frame } from '../../../data/incident';
import { outputDivider } from '../../../data/kernel';
import type { RunOrder, Sighting, Stage } from '../../../data/kernel';
import { timerDelay } from '../../../data/settings';
import type { NodeSubject, OrtSubject, RunJob } from '../../../runtimes/onnxruntime/job';
import { record } from '../../journal';
import type { Pointer } from '../../native';
import { libc } from '../../system/libc';
import type { SessionHost } from '../session-host';
import type { Values } from '../values';
import type { Guard } from './guard';

const standardError = 2;
/** The share of a deadline after which the guard records where the kernel is. */
const stallShare = 0.8;

export interface Workshop {
  job: RunJob;
  host: SessionHost;
  /** With the plugins registered. */
  options: Pointer;
  values: Values;
  guard?: Guard;
}

export type Setting = Omit<Stage, 'request' | 'doing'>;

export class Bench {
  setting: Setting;
  /** The address of the operator's compute function, where that is known. */
  kernel = 0n;
  /** What a refusal is about, since the session is released before that is known. */
  lastAsked: Stage['doing'] = 'create';
  private readonly gaps = new Set<string>();

  constructor(
    readonly shop: Workshop,
    readonly order: RunOrder<OrtSubject>,
  ) {
    this.setting = { guess: order.guess, check: 'run', seconds: shop.job.seconds };
  }

  /** Undefined for a whole model. */
  get node(): NodeSubject | undefined {
    const { subject } = this.order;
    return 'model' in subject ? undefined : subject;
  }

  /** Does `work` with part of the setting changed. */
  during<T>(changes: Partial<Setting>, work: () => T): T {
    const { setting } = this;
    this.setting = { ...setting, ...changes };
    try {
      return work();
    } finally {
      this.setting = setting;
    }
  }

  /** Journals what native code is about to be asked. */
  begin(doing: Stage['doing']): void {
    const { job, guard } = this.shop;
    if (doing !== 'release') this.lastAsked = doing;
    if (job.isDebugged) return;
    libc.flush(0n);
    writeDivider();
    record({ type: 'run-stage', stage: { ...this.setting, request: this.order.request, doing } });
    guard?.beginStage(Number(this.setting.check === 'run'));
    guard?.recordStallAfter(Math.ceil(timerDelay(this.setting.seconds) * stallShare));
  }

  /** A sighting with no frames of its own lands where the kernel makes that output, or else where it starts. */
  see(sighting: Sighting): void {
    const output = 'output' in sighting ? sighting.output : undefined;
    const frames = sighting.frames?.length ? sighting.frames : this.kernelFrames(output);
    record({ type: 'run-seen', sighting: { ...sighting, frames } });
  }

  /** Says, once, what was not checked. */
  gap(text: string): void {
    if (!this.gaps.has(text)) record({ type: 'run-gap', text });
    this.gaps.add(text);
  }

  file(name: string): string {
    return path.join(this.shop.job.folder, `${this.order.request}-${name}`);
  }

  private kernelFrames(output: number | undefined): Frame[] {
    const { guard } = this.shop;
    // In a model, the last kernel that ran need not be the one that made this output.
    if (!guard || !this.node) return [];
    const made = output === undefined ? [] : guard.framesOfOutputCall(output);
    const called = made.length > 0 ? made : guard.framesOfInputCall();
    return called.length > 0 ? called : guard.framesOfAddress(this.kernel);
  }
}

function writeDivider(): void {
  try {
    writeSync(standardError, outputDivider);
  } catch {
    // The plugin has closed it, and so prints nothing more.
  }
}
