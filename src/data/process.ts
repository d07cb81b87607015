// The processes of a traced run.

/** A program as an exec or a spawn named it. */
export interface Launch {
  path: string;
  /** Where a relative path starts, or the file itself if the path is empty. Empty if not known. */
  folder: string;
  /** The PATH on which a bare name was looked for. */
  search?: string;
}

/** A crashed process that is not the one which Opvet started. */
export interface CrashedChild {
  id: number;
  program: string;
  /** Absent if the parent had ended, or was not watched. */
  parent?: { program: string; succeeded: boolean };
}
