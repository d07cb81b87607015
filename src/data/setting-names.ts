// How a message tells the user to set something. Each front end has its own way.

const flags = {
  runtime: '--runtime',
  torch: '--torch',
  searchPaths: '--search-path',
  entryPoints: '--entry',
  providers: '--provider',
  timeoutSeconds: '--timeout',
};

let frontEnd: 'command-line' | 'editor' = 'command-line';

/** The editor calls this once, as it starts. */
export function nameSettingsForEditor(): void {
  frontEnd = 'editor';
}

/** Follows "with" in a sentence, for a setting that has no flag. */
export function nameOfSetting(key: 'node'): string {
  return frontEnd === 'editor' ? `the setting opvet.${key}` : `"${key}" in opvet.json`;
}

/** Follows "with" in a sentence. */
export function howToSet(key: keyof typeof flags): string {
  return frontEnd === 'editor'
    ? `the setting opvet.${key}`
    : `${flags[key]} or "${key}" in opvet.json`;
}
