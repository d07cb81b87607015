export interface Release {
  /** Such as `1.16.3`. */
  name: string;
  /** The highest API version that it serves, which is its minor number. */
  api: number;
}

/** Each release gives its exports one symbol version, such as VERS_1.16.3. */
export function releaseOf(symbolVersions: string[]): Release | undefined {
  for (const version of symbolVersions) {
    const [, name, minor] = /^VERS_(\d+\.(\d+)\.\d+)/.exec(version) ?? [];
    if (name) return { name, api: Number(minor) };
  }
  return undefined;
}
