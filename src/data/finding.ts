/** From most to least harm: `error` crashes, `warning` is latent, `info` is a hint. */
export const severities = ['error', 'warning', 'info'] as const;
export type Severity = (typeof severities)[number];

export type RuleId =
  | 'double-env'
  | 'unsafe-unload'
  | 'env-lifetime'
  | 'op-lifetime'
  | 'dangling-pointer'
  | 'thread-context'
  | 'stale-reload'
  | 'growing-leak'
  | 'unused-runtime'
  | 'plugin-crash'
  | 'bad-file'
  | 'entry-point'
  | 'missing-dependency'
  | 'undefined-symbol'
  | 'abi-mismatch'
  | 'api-version'
  | 'invalid-registration'
  | 'unregistered-operator'
  | 'signature-mismatch'
  | 'kernel-memory'
  | 'kernel-output'
  | 'kernel-state'
  | 'wrong-result'
  | 'attribute-mismatch'
  | 'breaking-change';

/** Lines and columns count from 1, columns in UTF-16 code units. The end is exclusive. */
export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A place in a source file, or a whole file: a binary has only a path. */
export interface Location extends Partial<Range> {
  path: string;
}

export interface RelatedPlace {
  message: string;
  location: Location;
}

export interface TextEdit extends Range {
  path: string;
  text: string;
}

/** Edits that together clear a finding. */
export interface Fix {
  title: string;
  edits: TextEdit[];
}

export interface Finding {
  rule: RuleId;
  /** The rule, and what kind of fault it found in what. With `location` it tells findings apart, whatever their wording. */
  key: string;
  severity: Severity;
  /** What happens, why, and what to do. Plain text, which may quote a library or a source file. */
  message: string;
  location: Location;
  related: RelatedPlace[];
  /** The operator that it is about, with its domain. */
  operator?: string;
  /** The end of what the plugin printed. */
  output?: string;
  fixes?: Fix[];
  /** Set if it is shown only to a user who gave its rule a severity. @hidden */
  isOptIn?: true;
}

/** What a runtime's own rule finds in a library. */
export interface LibraryFault {
  /** Becomes the finding's key. */
  about: string;
  severity: Severity;
  /** Follows the library's name in a sentence. */
  predicate: string;
  /** Whether what the library printed helps to explain it. */
  quotesOutput?: boolean;
  /** Its line of source. With a relative path, the finding stays on the library. */
  location?: Location;
  related?: RelatedPlace[];
  /** It is why the load crashed, if that did, so the crash needs no finding of its own. */
  explainsEnding?: boolean;
}

/** An `opvet-ignore` comment, and the lines on which it silences its rules. */
export interface IgnoreComment {
  rules: string[];
  firstLine: number;
  lastLine: number;
}

/** It ends at a full stop before a capital, so a file name or a number does not end it. */
export const firstSentence = ({ message }: Finding) =>
  message.split(/(?<=\.) (?=[A-Z])/)[0] ?? message;

/** The same for two accounts of one fault. */
export const identityOf = ({ key, location }: Finding) => JSON.stringify([key, location]);

/** Without those that say the same in the same place. */
export const distinctFindings = (findings: Finding[]) => [
  ...new Map(findings.map((each) => [identityOf(each) + each.message, each])).values(),
];
