// All that the children have told of one request, and where the next child should go on.
import type {
  KernelSignal,
  Mishap,
  OutputLayout,
  RunOrder,
  RunRecord,
  Sighting,
  Stage,
} from '../../../data/kernel';
import type { Ending } from '../../../data/library-evidence';
import type { SanitizerReport } from '../../../data/sanitizer';

/** Each one costs a new child. */
const mostCrashedGuesses = 4;

interface InStage {
  stage: Stage;
  /** As the plain run on the same inputs made them. */
  outputs: OutputLayout[];
}

export interface Happening extends InStage {
  event: Sighting | Mishap;
  cameOnlyAfterOthers?: boolean;
}

export class Account {
  happenings: Happening[] = [];
  readonly reports: { stage: Stage; report: SanitizerReport }[] = [];
  readonly gaps = new Set<string>();
  readonly refusals: { stage: Stage; text: string }[] = [];
  /** Set once a plain run on the given inputs, or on a guess, has ended. */
  ran?: { guess: number; outputs: (OutputLayout & { file?: string })[]; microseconds?: number };
  /** How each child ended that did not finish this request. */
  readonly endings: { stage: Stage; ending: Ending }[] = [];
  /** In the plain run of the last inputs that were tried. */
  printed = '';
  isDone = false;
  private current?: InStage;
  private signal?: KernelSignal;
  private fencedRuns = 0;
  /** A crash that an earlier operator in the same child may have caused. */
  private suspect?: Happening;

  constructor(public order: RunOrder) {}

  add(record: RunRecord): void {
    if (record.type === 'run-stage') {
      const { stage } = record;
      const isNewInputs = stage.check === 'run' && stage.doing === 'create';
      this.current = { stage, outputs: isNewInputs ? [] : (this.current?.outputs ?? []) };
      this.signal = undefined;
      if (isNewInputs) this.fencedRuns = 0;
      if (stage.check === 'bounds' && stage.doing === 'run') this.fencedRuns++;
    } else if (record.type === 'run-end') this.finish();
    else if (record.type === 'run-gap') this.gaps.add(record.text);
    else if (this.current) this.addWithin(this.current, record);
  }

  /** Takes what was printed in the current stage. */
  hear(output: string): void {
    const stage = this.current?.stage;
    if (stage?.check !== 'run' || stage.resized) return;
    this.printed = stage.doing === 'create' ? output : this.printed + output;
  }

  /** The child ended in this request. `isFirst` if nothing else ran in it before. */
  interrupt(
    ending: Ending,
    output: string,
    { isFirst, isExplained }: Record<'isFirst' | 'isExplained', boolean>,
  ): void {
    const { current, signal } = this;
    if (!current) {
      this.finish();
      return;
    }
    const { stage } = current;
    const happening: Happening = { ...current, event: { kind: 'ending', ending, signal, output } };
    if (!isExplained && this.mayNeedAlignment(stage, ending))
      this.repeat(stage, { needsAlignment: true });
    else if (this.isKilledByPause(stage, ending)) {
      this.gaps.add('Two runs at once could not be arranged.');
      this.goOnAfter(stage, ending);
    } else if (!isFirst && !isExplained && !this.suspect && this.mayBeAnothers(happening)) {
      this.suspect = happening;
      this.repeat(stage, {});
    } else {
      this.suspect = undefined;
      this.endings.push({ stage, ending });
      const followsTouch = this.happenings.some(
        (each) => each.stage === stage && each.event.kind === 'touch',
      );
      if (!isExplained && !followsTouch) this.happenings.push(happening);
      this.goOnAfter(stage, ending);
    }
  }

  private addWithin(current: InStage, record: RunRecord): void {
    const { stage } = current;
    if (record.type === 'run-seen') this.happenings.push({ ...current, event: record.sighting });
    if (record.type === 'run-signal') this.signal = record.signal;
    if (record.type === 'run-time' && this.ran) this.ran.microseconds = record.microseconds;
    if (record.type === 'run-refused') {
      const { text, doing, thrownAt: frames } = record;
      const asked = { ...stage, doing };
      this.refusals.push({ stage: asked, text });
      if (frames)
        this.happenings.push({
          ...current,
          stage: asked,
          event: { kind: 'exception', text, frames },
        });
    }
    if (record.type === 'run-outputs') {
      current.outputs = record.outputs;
      if (!stage.resized) this.ran = { guess: stage.guess, outputs: record.outputs };
    }
  }

  /** A fenced tensor is not aligned as the runtime's are. A kernel may fault on that, or assert it. */
  private mayNeedAlignment({ check, doing }: Stage, ending: Ending): boolean {
    if (this.order.needsAlignment || check === 'run' || check === 'time' || doing !== 'run')
      return false;
    const isAbort = ending.by === 'signal' && ending.signal === 'SIGABRT';
    return this.signal?.cause === 'alignment' || (isAbort && this.fencedRuns === 1);
  }

  /** A race's pause is a signal, which kills a thread that blocks them all before the guard hears of it. */
  private isKilledByPause({ check }: Stage, ending: Ending): boolean {
    return (
      check === 'race' && !this.signal && ending.by === 'signal' && ending.signal === 'SIGSEGV'
    );
  }

  /** A damaged heap brings down whoever next calls malloc. */
  private mayBeAnothers({ event }: Happening): boolean {
    if (event.kind !== 'ending' || event.ending.by !== 'signal') return false;
    if (/corrupt|malloc|free\(\)|munmap_chunk/.test(event.output)) return true;
    const [innermost] = event.signal?.frames ?? [];
    return event.ending.signal === 'SIGSEGV' && /\/libc[.-][^/]*$/.test(innermost?.module ?? '');
  }

  private repeat(stage: Stage, changes: Partial<RunOrder>): void {
    const sizesDone = stage.resized?.size;
    this.order = { ...this.order, guess: stage.guess, sizesDone, ...changes };
  }

  private goOnAfter(stage: Stage, ending: Ending): void {
    const hasRun = this.ran?.guess === stage.guess;
    const isHung = ending.by === 'deadline';
    if (hasRun && !stage.resized && !stage.hasNegatives && stage.check !== 'race')
      this.gaps.add('It did not get through the checks of bounds, state and two runs at once.');
    if (isHung && hasRun && this.order.mayResize)
      this.gaps.add('Not every awkward size was tried.');
    const guess = hasRun ? stage.guess : stage.guess + 1;
    const isOutOfGuesses =
      !hasRun && (guess === this.order.guesses.length || this.endings.length >= mostCrashedGuesses);
    if (isHung || isOutOfGuesses || (hasRun && !this.order.mayResize)) this.finish();
    else
      this.order = {
        ...this.order,
        guess,
        sizesDone: hasRun ? (stage.resized?.size ?? -1) + 1 : undefined,
      };
  }

  private finish(): void {
    if (this.suspect) this.happenings.push({ ...this.suspect, cameOnlyAfterOthers: true });
    this.isDone = true;
  }
}
