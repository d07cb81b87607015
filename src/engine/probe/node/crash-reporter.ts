// Keeps a plugin's crash out of the editor's crash reporter, which may send the dump away.
import path from 'node:path';

/** Electron joins the reporter that these name: the first on Windows, and the others on Linux. */
export const reporterVariable = /^(CHROME_CRASHPAD_\w+|CRASHDUMP_SIGNAL_FD|CRASHPAD_HANDLER_PID)$/i;

/** On Linux, Electron's spawn adds those variables whenever the program is spelled as process.execPath. */
export function unreportedSpelling(program: string): string {
  const isReported =
    process.platform === 'linux' && 'electron' in process.versions && program === process.execPath;
  return isReported ? `${path.dirname(program)}/./${path.basename(program)}` : program;
}
