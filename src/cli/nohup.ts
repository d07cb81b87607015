// Node resets every ignored signal before any script runs, so nohup is known only by its traces.
import { constants as files, readFileSync, readlinkSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';

function fieldOf(file: string, name: string): string {
  return new RegExp(`^${name}:\\s*(\\w+)`, 'm').exec(readFileSync(file, 'utf8'))?.[1] ?? '0';
}

/** As in `nohup make`, or a script that is run under nohup. */
function parentIgnoresHangUp(): boolean {
  const ignored = BigInt(`0x${fieldOf(`/proc/${process.ppid}/status`, 'SigIgn')}`);
  return Boolean((ignored >> BigInt(constants.signals.SIGHUP - 1)) & 1n);
}

/** nohup puts /dev/null in the place of a terminal, and opens it for writing so that reads fail. */
function hasUnreadableInput(): boolean {
  const flags = parseInt(fieldOf('/proc/self/fdinfo/0', 'flags'), 8);
  return Boolean(flags & files.O_WRONLY) && readlinkSync('/proc/self/fd/0') === '/dev/null';
}

export function isUnderNohup(): boolean {
  // bash and zsh name here the program that they started.
  if (path.basename(process.env._ ?? '') === 'nohup') return true;
  try {
    return hasUnreadableInput() || parentIgnoresHangUp();
  } catch {
    // There is no /proc, or it hides the parent.
    return false;
  }
}
