// Two runs at once. The first is held at its first touch of each tensor, and as it makes each
// output, and each time a second thread runs the same session.
import { apiSlots } from '../../../runtimes/onnxruntime/abi';
import { pointerTable, slotOf } from '../../memory';
import { raw } from '../../native';
import { ownPartOf } from '../calls';
import { readWords } from '../values';
import type { Fenced } from './fenced';
import type { Guard } from './guard';
import { escapedThrow, unlessRefused } from './refusals';
import { withRun } from './run';
import type { Run, Snapshot } from './run';
import { withSession } from './session';
import type { Session } from './session';
import type { Sources } from './sources';

/** How long the other run may sleep or spin, before it is taken to be waiting for a lock. */
const patience = { microseconds: 15_000, timesOneRun: 10 };

export class Race {
  constructor(
    private readonly guard: Guard,
    private readonly fenced: Fenced,
    /** The time of one run. */
    private readonly microseconds: number,
  ) {}

  /** The result of the held run, while the second has other inputs. */
  heldResult(others: Sources): Snapshot | undefined {
    const { bench } = this.fenced;
    const attempt = (fenced: Fenced) =>
      this.arrange(
        fenced,
        (work) => withRun(bench, others, { placement: 'roomy' }, work),
        (held) => held.snapshot(),
      );
    // A race may change an output's shape, and the runtime then refuses the one that it was given.
    return unlessRefused(
      () => unlessRefused(() => attempt(this.fenced)) ?? attempt(this.fenced.withoutOutputs()),
      (refusal) =>
        bench.during({ check: 'race' }, () => {
          const frames = escapedThrow(bench, refusal);
          bench.begin('run');
          bench.see({ kind: 'later-refusal', text: ownPartOf(refusal), frames });
        }),
    );
  }

  /** The result of the second run, on the same inputs. It meets whatever the held one has half done. */
  secondResult(): Snapshot | undefined {
    const { fenced } = this;
    return unlessRefused(() =>
      this.arrange(
        fenced,
        (work) => fenced.lend({}, work),
        // It runs several times, so a write to its inputs would pass for a race.
        (_, second) => (second.hasChangedInputs() ? [] : second.snapshot()),
      ),
    );
  }

  /** Throws a RuntimeRefusal of the held run. */
  private arrange(
    fenced: Fenced,
    lendSecond: (work: (second: Run) => Snapshot | undefined) => Snapshot | undefined,
    resultOf: (held: Run, second: Run) => Snapshot,
  ): Snapshot | undefined {
    const { bench, inputs } = fenced;
    const result = withSession(bench, inputs, (session) =>
      bench.during({ check: 'race' }, () =>
        lendSecond((second) =>
          fenced.lend({}, (held) =>
            this.perform(session, held, second) ? resultOf(held, second) : undefined,
          ),
        ),
      ),
    );
    if (!result) bench.gap('Two runs at once could not be arranged.');
    return result;
  }

  /** Gives whether the second one ran. */
  private perform(session: Session, held: Run, second: Run): boolean {
    const { guard } = this;
    const { table } = this.fenced.bench.shop.host.calls;
    const entry = (name: keyof typeof apiSlots) => raw.readPointer(slotOf(table, apiSlots[name]));
    const { outputNames } = session;
    const results = pointerTable([...outputNames.map((_, at) => second.supplied[at] ?? 0n), 0n]);
    const inputs = pointerTable([...second.inputValues, 0n]);
    const given = session.argumentsOfRun(inputs, second.inputValues.length, results);
    const wait = Math.ceil(patience.microseconds + patience.timesOneRun * this.microseconds);
    if (!guard.beginRace(entry('Run'), entry('ReleaseStatus'), pointerTable(given), wait))
      return false;
    let pauses;
    try {
      for (const block of [...held.inputBlocks, ...held.outputBlocks])
        if (block) guard.pauseAtTouch(block.data);
      held.perform(session);
    } finally {
      pauses = guard.endRace();
      second.results = readWords(results, outputNames.length);
    }
    return pauses > 0;
  }
}
