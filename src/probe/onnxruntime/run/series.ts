// Tells a kernel that keeps state from one that is random by design. State moves in one direction,
// settles, or goes round a short cycle. Random numbers do none of these for 32 runs on end.
import type { ChangedElement } from '../../../data/kernel';
import type { ElementJson } from '../../../data/tensor';
import { changesBetween, valueAt } from './differences';
import type { Snapshot } from './run';

export const seriesLength = 32;
const mostFollowed = 64;
const longestCycle = 8;
/** Fewer changes in one direction happen by chance. */
const fewestSteps = 5;

export interface Series {
  /** The first that was seen. */
  change?: ChangedElement;
  /** For some of the elements that change, the value in each run. */
  histories: ElementJson[][];
}

export function runSeries(result: () => Snapshot): Series {
  const first = result();
  const followed = new Map<string, ChangedElement & { history: ElementJson[] }>();
  for (let runs = 1; runs < seriesLength; runs++) {
    const next = result();
    for (const change of changesBetween(first, next)) {
      if (followed.size === mostFollowed) break;
      const key = `${change.output}:${change.element}`;
      const history = Array.from({ length: runs }, () => change.values[0]);
      if (!followed.has(key)) followed.set(key, { ...change, history });
    }
    for (const { output, element, history } of followed.values()) {
      const tensor = next[output];
      history.push(tensor ? valueAt(tensor, element) : '');
    }
  }
  const [earliest] = followed.values();
  return {
    change: earliest && {
      output: earliest.output,
      element: earliest.element,
      values: earliest.values,
    },
    histories: [...followed.values()].map(({ history }) => history),
  };
}

/** Text goes by its length first, so that a counter in it rises. */
function direction(before: ElementJson, after: ElementJson): number {
  if (before === after) return 0;
  const difference = Number(after) - Number(before);
  if (!Number.isNaN(difference)) return Math.sign(difference);
  const [one, other] = [String(before), String(after)];
  return Math.sign(other.length - one.length) || (other > one ? 1 : -1);
}

function drifts(history: ElementJson[]): boolean {
  const steps = history.slice(1).map((value, index) => direction(history[index] ?? 0, value));
  const [rises, falls] = [1, -1].map((sign) => steps.filter((step) => step === sign).length) as [
    number,
    number,
  ];
  const [most, fewest] = [Math.max(rises, falls), Math.min(rises, falls)];
  // A small counter wraps round once or twice.
  return fewest === 0 ? most >= fewestSteps : most >= seriesLength - 3;
}

/** The first run may stand outside the cycle. */
function cycles(history: ElementJson[]): boolean {
  for (let period = 1; period <= longestCycle; period++)
    if (history.every((value, index) => index <= period || value === history[index - period]))
      return true;
  return false;
}

/** It comes to rest on another value, in too few steps to count as a drift. */
const settles = (history: ElementJson[]) =>
  history[0] !== history.at(-1) && new Set(history.slice(fewestSteps - 1)).size === 1;

/** One element that drifts is proof. Among many rare random events, some seem to cycle. */
export const isOrderly = ({ histories }: Series) =>
  histories.length > 0 &&
  (histories.some(drifts) || histories.every((history) => cycles(history) || settles(history)));

export const isSameSeries = (first: Series, second: Series) =>
  JSON.stringify(first.histories) === JSON.stringify(second.histories);
