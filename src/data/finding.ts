/** From most to least harm: `error` crashes, `warning` is latent, `info` is a hint. */
export const severities = ['error', 'warning', 'info'] as const;
export type Severity = (typeof severities)[number];

export type RuleId =
  | 'double-env'
  | 'unsafe-unload'
  | 'env-lifetime'
  | 'op-lifetime'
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
  | 'signature-mismatch';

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
  severity: Severity;
  /** What happens, why, and what to do. Plain text, which may quote a library or a source file. */
  message: string;
  location: Location;
  related: RelatedPlace[];
  /** The end of what the plugin printed. */
  output?: string;
  fixes?: Fix[];
}
