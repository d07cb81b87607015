// Folds a child's journal into a library and the evidence of how loading went.
import { InputError } from '../../data/input-error';
import type { Library, LibraryKind, LibraryStatus } from '../../data/library';
import type { Ending, Listing, LoadEvidence } from '../../data/library-evidence';
import { qualifiedName } from '../../data/operator';
import type { Argument, ListedOperator, Operator } from '../../data/operator';
import type { ProbeRecord, Step } from '../../data/probe';
import { profileOf } from '../../runtimes/identify';
import { ProbeStartError } from '../probe/child';
import type { Outcome } from '../probe/child';

export function ofType<Type extends ProbeRecord['type']>(records: ProbeRecord[], type: Type) {
  return records.filter(
    (entry): entry is Extract<ProbeRecord, { type: Type }> => entry.type === type,
  );
}

/** Parts a child's listing from its learning of attributes, which is no evidence against the library. */
export function splitAtListed(outcome: Outcome): [listing: Outcome, learning?: Outcome] {
  const { records } = outcome;
  const at = records.findIndex(({ type }) => type === 'listed');
  if (at < 0) return [outcome];
  return [
    { ...outcome, records: records.slice(0, at), ending: { by: 'finishing' } },
    { ...outcome, records: records.slice(at + 1) },
  ];
}

function statusOf({ ending, failure, dead }: LoadEvidence): LibraryStatus {
  if (ending.by === 'signal') return 'crashed';
  if (ending.by === 'deadline') return 'timed-out';
  const lostOperator = dead.some(({ what }) => what === 'freed-operator');
  return ending.by !== 'finishing' || failure || lostOperator ? 'failed' : 'loaded';
}

/** Node prints an uncaught error between a piece of the source and a stack. */
const gistOf = (output: string) => /^\w*Error\b.*/m.exec(output)?.[0] ?? output;

/** The step that was under way when the child ended. */
export function lastStep({ records, ending, output }: Outcome): Step {
  const [error] = ofType(records, 'probe-error');
  if (error) throw new InputError(`Opvet's probe failed: ${error.text}`);
  const step = ofType(records, 'step').at(-1)?.step;
  if (step) return step;
  const why =
    ending.by === 'deadline'
      ? `it was not ready within ${ending.seconds} s`
      : gistOf(output) || `it ended by ${ending.by === 'signal' ? ending.signal : ending.by}`;
  throw new ProbeStartError(why);
}

/** Writes the answers to optional steps onto the operators that they are about. */
export function applyCounts({ operators }: Library, records: ProbeRecord[]): void {
  const untyped = (length: number) =>
    Array.from({ length }, (): Argument => ({ type: 'any', arity: 'required' }));
  for (const counts of ofType(records, 'counts')) {
    const operator = operators[counts.operator];
    if (!operator) continue;
    operator.inputs = untyped(counts.inputs);
    operator.outputs = untyped(counts.outputs);
  }
}

export function unsupportedCalls(records: ProbeRecord[]): string[] {
  const since = records.findLastIndex(({ type }) => type === 'tolerated') + 1;
  return ofType(records.slice(since), 'unsupported').map(({ call }) => call);
}

function secondRegistration(records: ProbeRecord[]): LoadEvidence['again'] {
  const split = records.findIndex(({ type }) => type === 'again');
  if (split < 0) return undefined;
  const namesIn = (part: ProbeRecord[]) =>
    new Set(ofType(part, 'operator').map(({ operator }) => operator.name));
  const second = namesIn(records.slice(split));
  return { missing: [...namesIn(records.slice(0, split))].filter((name) => !second.has(name)) };
}

/** An optional step comes after the listing is whole, and need not be survived. */
function endingOf({ ending }: Outcome, step: Step): Ending {
  const isExpected =
    step.optionalFor !== undefined ||
    (step.endsProcess && ending.by === 'exit' && ending.code === 0);
  return isExpected ? { by: 'finishing' } : ending;
}

export function described(listed: ListedOperator, kind: LibraryKind): Operator {
  const {
    overload = '',
    traits = [],
    facts = [],
    ...rest
  } = profileOf(kind)?.describeOperator?.(listed) ?? {};
  return { id: qualifiedName(listed) + overload, ...listed, traits, facts, ...rest };
}

export function listingOf(read: Library, outcome: Outcome): Listing {
  const { records, output, crash } = outcome;
  const step = lastStep(outcome);
  const load: LoadEvidence = {
    ending: endingOf(outcome, step),
    step,
    failure: ofType(records, 'failure')[0]?.failure,
    ignoredErrors: ofType(records, 'ignored-error'),
    unsupported: unsupportedCalls(records),
    dead: ofType(records, 'dead').map(({ dead }) => dead),
    unaddedDomains: ofType(records, 'unadded-domain').map(({ name }) => name),
    apiVersion: ofType(records, 'api').at(-1)?.version,
    abi: ofType(records, 'abi')[0]?.version,
    again: secondRegistration(records),
    details: ofType(records, 'details').map(({ details }) => details),
    crash,
    sanitized: outcome.sanitized,
  };
  const library: Library = {
    ...read,
    status: statusOf(load),
    runtime: load.abi ? `${read.runtime ?? ''} ABI ${load.abi}` : read.runtime,
    domains: ofType(records, 'domain').map(({ name }) => name),
    operators: ofType(records, 'operator').map(({ operator }) => described(operator, read.kind)),
    partitioners: ofType(records, 'partitioner').map(({ partitioner }) => partitioner),
    passes: ofType(records, 'pass').map(({ pass }) => pass),
    sections: [...read.sections, ...ofType(records, 'section').map(({ section }) => section)],
    code: ofType(records, 'code').map(({ named }) => named),
    notes: [...read.notes, ...(crash?.caveat ? [crash.caveat] : [])],
    messages: ofType(records, 'message').map(({ text }) => text),
    output: output || undefined,
  };
  applyCounts(library, records);
  return { library, load };
}
