import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { InputError } from '../../data/input-error';
import type { Ending, LoadCrash } from '../../data/library-evidence';
import { journalDescriptor, limits } from '../../data/probe';
import type { Job, ProbeRecord } from '../../data/probe';
import type { StepReport } from '../../data/sanitizer';
import { timerDelay } from '../../data/settings';
import { SanitizerOutput } from '../observe/sanitized-probe';
import { ifKilled } from './clean-up-if-killed';
import { sendSignal } from './descendants';
import { endingOf } from './ending';
import { OutputSections } from './output-sections';
import { OutputTail } from './output-tail';
import type { Spawned } from './spawn';

/** How long to wait for pipes that a process outside the child's group still holds open. */
const drainMilliseconds = 1000;

export type OnRecord = (record: ProbeRecord) => void;

export interface Outcome {
  records: ProbeRecord[];
  ending: Ending;
  crash?: LoadCrash;
  output: string;
  sanitized: StepReport[];
  /** For a run: what was printed before the first divider, and after each. */
  sections: string[];
}

/** The probe ended before it reached the plugin. The self-test can often say why. */
export class ProbeStartError extends InputError {
  constructor(readonly why: string) {
    super(`Opvet's probe did not start: ${why}`);
  }
}

function parseRecord(line: string): ProbeRecord[] {
  // A plugin can write to any descriptor, and a crash can cut a line short.
  if (!line.startsWith('{"type":"')) return [];
  try {
    return [JSON.parse(line) as ProbeRecord];
  } catch {
    return [];
  }
}

/** A probe process, which does one job. */
export class Child {
  private readonly process: ChildProcess;
  private readonly closed: Promise<Ending>;
  private readonly output = new OutputTail();
  private readonly sanitizer: SanitizerOutput;
  private readonly sections = new OutputSections();
  private deadline: NodeJS.Timeout | undefined;
  private unfinishedLine: Buffer[] = [];
  private jobSeconds = 0;
  private isRun = false;
  private readonly records: ProbeRecord[] = [];
  private onRecord: OnRecord | undefined;
  private journalBytes = 0;
  private printedBeforeStage = 0;
  private stoppedBy: Ending | undefined;
  private startError: Error | undefined;
  private exited = false;

  constructor({ process: child, environment }: Spawned) {
    this.sanitizer = new SanitizerOutput(environment);
    this.process = child;
    const { pid } = this.process;
    // On Linux and Windows the probe has the kernel see to this.
    if (pid && process.platform === 'darwin')
      this.process.once('close', ifKilled({ process: -pid }));
    this.closed = this.watchEnd();
    this.collect();
  }

  get isAlive(): boolean {
    return !this.exited && !this.startError;
  }

  async run(job: Job, signal?: AbortSignal, onRecord?: OnRecord): Promise<Outcome> {
    this.onRecord = onRecord;
    this.isRun = job.task === 'run';
    const kill = () => this.kill();
    signal?.addEventListener('abort', kill);
    this.jobSeconds = job.seconds;
    this.allow(job.seconds);
    this.process.stdin?.end(JSON.stringify(job));
    const end = await this.closed;
    clearTimeout(this.deadline);
    signal?.removeEventListener('abort', kill);
    signal?.throwIfAborted();

    if (this.startError) throw new ProbeStartError(this.startError.message);
    const { records } = this;
    const finished = records.some(({ type }) => type === 'done');
    const ending =
      this.stoppedBy?.by === 'flood' || !finished
        ? (this.stoppedBy ?? end)
        : { by: 'finishing' as const };
    const sanitized = await this.sanitizer.reports(records);
    return {
      records,
      ending,
      output: this.output.text(),
      sanitized,
      sections: this.sections.texts(),
    };
  }

  kill(): void {
    // Once the group is empty, its number may be given to a stranger.
    if (!this.exited) this.killGroup();
  }

  private allow(seconds: number): void {
    clearTimeout(this.deadline);
    this.deadline = setTimeout(() => this.stop({ by: 'deadline', seconds }), timerDelay(seconds));
  }

  private readJournal(chunk: Buffer): void {
    const end = chunk.lastIndexOf('\n');
    if (end < 0) {
      this.unfinishedLine.push(chunk);
      return;
    }
    const lines = Buffer.concat([...this.unfinishedLine, chunk.subarray(0, end)]).toString();
    this.unfinishedLine = [chunk.subarray(end + 1)];
    for (const record of lines.split('\n').flatMap(parseRecord)) {
      this.records.push(record);
      // One child runs many kernels, so each stage has the time, and the room to print, of a whole job.
      if (record.type === 'run-stage' && this.isRun) {
        this.allow(record.stage.seconds);
        this.printedBeforeStage = this.output.total;
      }
      // The memory check's work grows with the number of operators.
      if (record.type === 'memory') this.allow(this.jobSeconds);
      this.onRecord?.(record);
    }
  }

  private killGroup(): void {
    const { pid } = this.process;
    if (pid !== undefined) sendSignal(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  }

  private stop(reason: Ending): void {
    this.stoppedBy ??= reason;
    this.kill();
  }

  /** Empty when the process could not be made for want of descriptors. */
  private get pipes(): ChildProcess['stdio'] | [] {
    return (this.process as Partial<ChildProcess>).stdio ?? [];
  }

  private collect(): void {
    // A child that dies with its input unread resets the pipe. Its ending tells the rest.
    for (const pipe of this.pipes) pipe?.on('error', () => undefined);
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on('data', (marked: Buffer) => {
        const chunk = this.sanitizer.take(marked);
        this.output.add(chunk);
        if (this.isRun) this.sections.add(chunk);
        if (this.output.total - this.printedBeforeStage > limits.outputBytes)
          this.stop({ by: 'flood', of: 'output' });
      });
    }
    (this.pipes[journalDescriptor] as Readable | undefined)?.on('data', (chunk: Buffer) => {
      this.journalBytes += chunk.length;
      if (this.journalBytes > limits.journalBytes) this.stop({ by: 'flood', of: 'journal' });
      else this.readJournal(chunk);
    });
  }

  private watchEnd(): Promise<Ending> {
    return new Promise((resolve) => {
      let drain: NodeJS.Timeout | undefined;
      this.process.on('error', (error) => {
        this.startError = error;
        resolve({ by: 'exit', code: -1 });
      });
      this.process.on('exit', () => {
        this.killGroup();
        this.exited = true;
        drain = setTimeout(() => this.pipes.forEach((pipe) => pipe?.destroy()), drainMilliseconds);
      });
      this.process.on('close', (code, signal) => {
        clearTimeout(drain);
        resolve(endingOf(code, signal));
      });
    });
  }
}
