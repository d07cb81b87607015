// Chooses the paths to run. Their number is capped, so time is linear in the number of branches.
import type { Guard } from '../syntax/syntax';
import type { Comparable } from './values';

const pathLimit = 24;

interface Plan {
  /** The arm to take where nothing speaks for either. */
  defaultArm: boolean;
  forced: ReadonlyMap<object, boolean>;
  /** Preprocessor conditions. Those not listed are false, so twins exclude each other. */
  defined: ReadonlyMap<string, boolean>;
}

interface Search {
  plans: Plan[];
  /** The arms, and the guards, that have been taken or planned. */
  arms: [otherwise: Set<object>, then: Set<object>];
  guards: Set<string>;
  varied: Set<object>;
}

/** Calls `follow` with each path of a search that widens as the paths find branches. */
export function explore(guard: Guard, follow: (path: Path) => void): void {
  const first: Plan = { defaultArm: true, forced: new Map(), defined: new Map(guard) };
  const search: Search = {
    plans: [first],
    arms: [new Set(), new Set()],
    guards: new Set(),
    varied: new Set(),
  };
  for (const [index, plan] of search.plans.entries()) {
    if (index === pathLimit) break;
    const path = new Path(plan, search);
    follow(path);
    if (index === 0 && path.usedDefaultArm)
      search.plans.splice(1, 0, { ...first, defaultArm: false });
  }
}

/** The choices of one run, and what follows from them about its conditions. */
export class Path {
  /** It met a branch that nothing decided, so the other default is worth a path. */
  usedDefaultArm = false;
  /** It left its function early by choice, as on an error. */
  bailedOut = false;
  private last?: [branch: object, taken: boolean];
  private readonly truths = new Map<string, boolean>();
  private readonly equals = new Map<string, string>();

  constructor(
    private readonly plan: Plan,
    private readonly search: Search,
  ) {}

  /** The arm that this path would like to take. */
  preferredArm(branch: object, preferred: boolean | undefined): boolean {
    return this.plan.forced.get(branch) ?? preferred ?? this.plan.defaultArm;
  }

  /** Notes a free choice, and plans a path through the other arm if that is new and worth it. */
  took(branch: object, taken: boolean, isOtherWorthIt: () => boolean): void {
    const [mine, other] = taken ? [this.search.arms[1], this.search.arms[0]] : this.search.arms;
    this.last = [branch, taken];
    mine.add(branch);
    if (other.has(branch) || !isOtherWorthIt()) return;
    other.add(branch);
    this.planWith(branch, !taken);
  }

  /** Plans this same path but for one arm, since something happened in it. */
  vary(branch: object, taken: boolean): void {
    if (this.search.varied.has(branch)) return;
    this.search.varied.add(branch);
    this.planWith(branch, !taken);
  }

  /** The path ran into a throw or an exit, so its last choice is tried the other way. */
  turnBack(): void {
    if (this.last && !this.plan.forced.has(this.last[0]))
      this.planWith(this.last[0], !this.last[1]);
  }

  holds(guard: Guard): boolean {
    return guard.every(
      ([condition, value]) => (this.plan.defined.get(condition) ?? false) === value,
    );
  }

  /** Plans a path on which some code is compiled. */
  planGuard(guard: Guard): void {
    const key = guard.join();
    if (this.search.guards.has(key)) return;
    this.search.guards.add(key);
    this.search.plans.push({ ...this.plan, defined: new Map([...this.plan.defined, ...guard]) });
  }

  /** Whether an unknown condition holds. The first time that it is asked, it is as preferred. */
  guess({ key, negated = false, compares }: Comparable, preferred: boolean): boolean {
    const known = compares && this.equals.get(compares[0]);
    const truth = this.truths.get(key) ?? (known ? known === compares[1] : preferred !== negated);
    this.truths.set(key, truth);
    if (compares && truth) this.equals.set(...compares);
    return truth !== negated;
  }

  private planWith(branch: object, taken: boolean): void {
    if (this.search.plans.length >= pathLimit) return;
    this.search.plans.push({
      ...this.plan,
      forced: new Map([...this.plan.forced, [branch, taken]]),
    });
  }
}
