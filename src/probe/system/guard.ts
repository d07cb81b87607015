// The C library in src/guard, which only Linux has. Without it, a crash has no line.
import { distFile } from '../../data/dist-file';
import { journalDescriptor } from '../../data/probe';
import { callAsideThrough, openLibrary } from '../native';
import type { NativeLibrary } from '../native';
import { binder } from './binder';

export const guardBinder = (guard: NativeLibrary) =>
  binder('The guard', (name) => guard.find(`guard_${name}`));

export function openGuard(): NativeLibrary | undefined {
  if (process.platform !== 'linux') return undefined;
  let guard;
  try {
    guard = openLibrary(distFile('guard.so'));
  } catch {
    return undefined;
  }
  guardBinder(guard)('use_journal', 'void', 'int')(journalDescriptor);
  return guard;
}

/** From now on, the call stack of a crash is journalled. */
export function recordCrashes(): void {
  const guard = openGuard();
  if (!guard) return;
  guardBinder(guard)('catch_unhandled_signals', 'void')();
  callAsideThrough(guard.find('guard_call'));
}
