// The made-up node of one attempt: what it answers, and what it was asked.
import type { Ask, Attempt } from '../../../data/attribute-search';
import type { AttributeType } from '../../../data/operator';
import type { OrtOperator } from '../../../runtimes/onnxruntime/operator';
import { nodeTraits, usualValue } from './values';
import type { Plan, Value } from './values';

/** A kernel that reads `name0`, `name1` and so on until one is missing must come to an end. */
export const mostNames = 128;
const dimension = 4;

export class MadeUpNode {
  private readonly asks: Ask[] = [];
  /** Copies of its OrtKernelInfo that have not been released. */
  infoCopies = 0;
  /** The first host function that was called and was not there. */
  unanswered: string | undefined;
  private readonly values = new Map<string, Value | null>();

  constructor(
    readonly operator: OrtOperator,
    private readonly plan: Plan,
    private readonly onAsk: (ask: Ask) => unknown,
  ) {}

  attemptOf(result: Omit<Attempt, 'asks'>): Attempt {
    const { unanswered, asks, infoCopies } = this;
    if (unanswered) return { outcome: 'unanswered', text: unanswered, asks };
    return { ...result, asks, mayAskLater: infoCopies > 0 };
  }

  /** As in a real node, an attribute has one type, and reading it as another fails. */
  read(name: string, type: AttributeType): Value['value'] | undefined {
    const value = this.valueOf(name, type);
    const isGiven = value?.type === type;
    this.note({ name, type, isGiven });
    return isGiven ? value.value : undefined;
  }

  has(name: string): boolean {
    const isGiven = this.plan.get(name) !== null;
    this.note({ name, isGiven });
    return isGiven;
  }

  /** For a kernel that asks before it reads. */
  typeOf(name: string): AttributeType {
    return this.valueOf(name, 'ints')?.type ?? 'ints';
  }

  inputShape(): number[] {
    return new Array<number>(Number(this.read(nodeTraits.rank, 'int'))).fill(dimension);
  }

  hasConstantInputs(): boolean {
    return this.read(nodeTraits.hasConstants, 'int') === 1;
  }

  private valueOf(name: string, type: AttributeType): Value | null {
    if (!this.values.has(name) && this.values.size < mostNames) {
      const planned = this.plan.get(name);
      this.values.set(name, planned === undefined ? usualValue(name, type) : planned);
    }
    return this.values.get(name) ?? null;
  }

  private note(ask: Ask): void {
    const isOld = this.asks.some(({ name, type }) => name === ask.name && type === ask.type);
    if (isOld || this.asks.length >= mostNames * 2) return;
    this.asks.push(ask);
    this.onAsk(ask);
  }
}
