// The attempts that were made on one function of an operator.
import type { Attempt } from '../../../data/attribute-search';
import type { AttributeType } from '../../../data/operator';
import { keyOf } from './values';
import type { Plan } from './values';

/** Work that asks for attempts. It is a generator, as one that crashes never returns to its caller. */
export type Searching<Result> = Generator<Plan, Result, Attempt>;

export interface Tried extends Attempt {
  plan: Plan;
}

/** What a search may spend on one function. Most attempts cost 1. */
const budget = 400;

export const isAccepted = ({ outcome }: Attempt) => outcome === 'accepted';

export const namesIn = ({ asks }: Attempt) => [...new Set(asks.map(({ name }) => name))];

export const wasGiven = ({ asks }: Attempt, name: string) =>
  asks.some((ask) => ask.name === name && ask.isGiven);

export class Attempts {
  readonly accepted: Tried[] = [];
  /** Every name that was asked for, with its types, both in the order of asking. */
  readonly types = new Map<string, AttributeType[]>();
  /** The names that were looked up before any type was named. */
  readonly lookedUp = new Set<string>();
  /** A host function that was called and was not there. */
  unanswered: string | undefined;
  private readonly byKey = new Map<string, Tried>();
  private spent = 0;

  constructor(private readonly costOf: (attempt: Attempt) => number) {}

  /** Whether there is anything left for attempts that could be done without. */
  get canAffordMore(): boolean {
    return this.spent < budget && this.unanswered === undefined;
  }

  get wasRefused(): boolean {
    return this.accepted.length < this.byKey.size;
  }

  /** Makes no attempt twice. */
  *of(plan: Plan): Searching<Tried> {
    const key = keyOf(plan);
    const earlier = this.byKey.get(key);
    if (earlier) return earlier;

    const tried = { ...(yield plan), plan };
    this.byKey.set(key, tried);
    this.spent += this.costOf(tried);
    if (isAccepted(tried)) this.accepted.push(tried);
    if (tried.outcome === 'unanswered') this.unanswered ??= tried.text;
    for (const { name, type } of tried.asks) {
      const types = this.types.get(name) ?? [];
      if (!type) this.lookedUp.add(name);
      else if (!types.includes(type)) types.push(type);
      this.types.set(name, types);
    }
    return tried;
  }
}
