// Keeps what a plugin does to this process from lasting beyond it.
import { openSync } from 'node:fs';
import { constants, devNull } from 'node:os';
import { lifelineDescriptor } from '../../data/probe';
import { hasSanitizer, markOutput } from '../journal';
import { findInLibc, libc } from './libc';
import { raw } from '../native';
import { containOnWindows, muteOnWindows, terminateOnWindows } from './windows';

const standardOutput = 1;
const standardError = 2;
const coreFileLimit = 4;
const defaultAction = 0n;
const linux = { setFlags: 4, setOwner: 8, setSignal: 10, asynchronous: 0x2000, kill: 9 };

export function contain(): void {
  if (process.platform === 'win32') {
    containOnWindows();
    return;
  }
  libc.setLimit(coreFileLimit, raw.allocate(16));
  // Node's handler for WebAssembly traps would keep a crash from the observer.
  libc.setHandler(constants.signals.SIGSEGV, defaultAction);
  // With one pipe, what the plugin prints keeps its order.
  libc.duplicate(standardError, standardOutput);
  if (process.platform === 'linux') dieWithParent();
}

/**
 * Has the kernel kill this process group when the parent's end of the lifeline closes. No code of
 * ours has to run for it, so it also works on a hung plugin and on whatever that started.
 */
function dieWithParent(): void {
  libc.control(lifelineDescriptor, linux.setOwner, -process.pid);
  libc.control(lifelineDescriptor, linux.setSignal, linux.kill);
  libc.control(lifelineDescriptor, linux.setFlags, linux.asynchronous);
}

/**
 * Makes a plugin's call to exit end the process at once with its status. Node's own exit handlers
 * abort when they run on a worker thread, which would pass for a crash.
 */
export function shortenExit(): void {
  const exitNow = findInLibc('_exit');
  if (exitNow && findInLibc('on_exit')) libc.onExit(exitNow, 0n);
}

/** Drops what the plugin prints from now on. A sanitizer reports on standard error. */
export function muteOutput(): void {
  if (process.platform === 'win32') {
    muteOnWindows([standardOutput, standardError]);
    return;
  }
  libc.flush(0n);
  const nowhere = openSync(devNull, 'w');
  libc.duplicate(nowhere, standardOutput);
  if (hasSanitizer) markOutput('mute');
  else libc.duplicate(nowhere, standardError);
}

/** Ends without running the plugin's destructors, which would call into a half-dead Node. */
export function exitNow(): never {
  libc.flush(0n);
  if (process.platform === 'win32') terminateOnWindows();
  else libc.exitNow(0);
  throw new Error('The process did not end.');
}
