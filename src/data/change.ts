// How one build of a library differs from another.

export type ChangeSubject =
  | 'library'
  | 'operator'
  | 'domain'
  | 'partitioner'
  | 'strategy'
  | 'pass'
  | 'hook'
  | 'provider'
  | 'fallback'
  | 'gpu'
  | 'host'
  | 'result';

/** One difference in one thing. */
export interface Alteration {
  change: 'added' | 'removed' | 'changed';
  /** Whether it stops a model or a caller that worked with the old build. */
  breaking: boolean;
  /** Its kind, which outlasts any rewording. */
  about: string;
  /** Follows the thing's name in a sentence. */
  predicate: string;
}

export interface Change extends Pick<Alteration, 'change' | 'breaking'> {
  /** The new build's file, or the old one's if it is gone. */
  library: string;
  /** What kind of thing changed. */
  subject: ChangeSubject;
  /** Its name. An operator's has its domain, and for PyTorch its overload. */
  operator: string;
  /** A sentence that starts with that name. */
  message: string;
  about: string;
  /** The saved listing that the library is from. The library itself may be on another machine. */
  savedIn?: string;
}

export const predicateOf = ({ operator, message }: Change) => message.slice(operator.length + 1);

/** A case or a model that both builds ran. */
export interface Timing {
  library: string;
  /** With its domain. For a whole model, the model's file name. */
  operator: string;
  case?: string;
  /** `varies` if the old build's outputs are not the same from run to run, so that none was compared. */
  outputs: 'same' | 'differ' | 'varies';
  /** The usual time of one run with each build. */
  oldMicroseconds: number;
  newMicroseconds: number;
  /** The new time over the old. */
  ratio: number;
}

export function changeOf(
  library: string,
  subject: ChangeSubject,
  name: string,
  { change, breaking, about, predicate }: Alteration,
): Change {
  return {
    operator: name,
    subject,
    change,
    breaking,
    message: `${name} ${predicate}`,
    library,
    about,
  };
}

export const harmless = (about: string, predicate: string): Alteration => ({
  change: 'changed',
  breaking: false,
  about,
  predicate,
});

export const breaking = (about: string, predicate: string): Alteration => ({
  ...harmless(about, predicate),
  breaking: true,
});

export const addition = (predicate: string): Alteration => ({
  change: 'added',
  breaking: false,
  about: 'added',
  predicate,
});

export const removal = (predicate: string, isBreaking = true): Alteration => ({
  change: 'removed',
  breaking: isBreaking,
  about: 'removed',
  predicate,
});

/** The items of a list that another lacks. */
export function without<T>(items: T[], others: T[]): T[] {
  const known = new Set(others);
  return [...new Set(items)].filter((item) => !known.has(item));
}
