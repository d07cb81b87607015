// A command as text that a shell reads back as the same words.

const bare = /^[\w@%+=:,./-]+$/;
/** PowerShell takes a comma for a list, and cmd expands what stands between percent signs. */
const bareOnWindows = /^[\w+=:./\\-]+$/;

/** A Windows program splits its own line, where a backslash counts only before a quote. */
function quotedForWindows(word: string): string {
  const doubled = word.replace(/\\+/g, (run, at: number) =>
    (word[at + run.length] ?? '"') === '"' ? run + run : run,
  );
  return `"${doubled.replaceAll('"', '\\"')}"`;
}

export function shellWord(word: string, platform: string = process.platform): string {
  if (platform === 'win32') return bareOnWindows.test(word) ? word : quotedForWindows(word);
  return bare.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function shellWords(words: string[], platform?: string): string {
  return words.map((word) => shellWord(word, platform)).join(' ');
}
