// Outlives native code that crashes, aborts or throws, with no new process.
//
// The system calls our handler on top of the failed call, and the handler never returns: the work
// goes on from inside it. That needs no fork and no native code, and costs some stack each time.
import { constants } from 'node:os';
import { outputs } from '../memory';
import { callback, raw, signature } from '../native';
import type { Pointer } from '../native';
import { binder } from './binder';
import { exitNow } from './containment';
import { findInLibc, libc } from './libc';
import { eachCLibrary, findInKernel } from './windows';

/** An exception that nothing catches is an abort. */
export type Fault = 'aborted' | 'crashed';

const inLibc = binder('The C library', findInLibc);
const inKernel = binder('kernel32.dll', findInKernel);

const posix = {
  unblock: inLibc('sigrelse', 'int', 'int'),
  setTimer: inLibc('setitimer', 'int', 'int', 'pointer', 'pointer'),
};
// prettier-ignore
const windows = {
  setFilter: inKernel('SetUnhandledExceptionFilter', 'pointer', 'pointer'),
  startTimer: inKernel('CreateTimerQueueTimer', 'int', 'pointer', 'pointer', 'pointer', 'pointer', 'uint32', 'uint32', 'uint32'),
  stopTimer: inKernel('DeleteTimerQueueTimer', 'int', 'pointer', 'pointer', 'pointer'),
  thisProcess: inKernel('GetCurrentProcess', 'pointer'),
};

const isWindows = process.platform === 'win32';
/** The exception codes of a C++ throw, from Microsoft's compiler and from GCC. */
const throwCodes = [0xe06d7363, 0x20474343];
/** SIGABRT in the C libraries of Windows. */
const windowsAbort = 22;

let answersUnderWay = 0;

/** Runs the body of a callback. A fault in there has cut JavaScript short, and cannot be outlived. */
export function answering<T>(body: () => T): T {
  answersUnderWay++;
  const result = body();
  answersUnderWay--;
  return result;
}

export const isAnswering = () => answersUnderWay > 0;

/** koffi's stack, on which each fault leaves its frames, has no guard to tell when it is full. */
const mostFaults = 500;
/** Small frames, with room for the deepest work that is done between two faults. */
const spareFrames = 2000;
let faults = 0;

const descend = (frames: number): number => (frames > 0 ? descend(frames - 1) + 1 : 0);

/** To be asked once after each fault. */
export function canOutliveMore(): boolean {
  try {
    return descend(spareFrames) > 0 && ++faults < mostFaults;
  } catch {
    return false;
  }
}

function catchOnWindows(goOn: (fault: Fault) => never): void {
  windows.setFilter(
    callback(signature('int', 'pointer'), (pointers) => {
      const code = raw.readInt(raw.readPointer(pointers)) >>> 0;
      return goOn(throwCodes.includes(code) ? 'aborted' : 'crashed');
    }),
  );
  const [universal, old] = eachCLibrary();
  // Otherwise exit goes on to every DLL's destructors, and a fault in those would pass for the plugin's.
  const endAtOnce = callback(signature('void'), exitNow);
  universal('_crt_atexit', 'int', 'pointer')(endAtOnce);
  old('_onexit', 'pointer', 'pointer')(endAtOnce);

  const setters = [universal, old].map((bind) => bind('signal', 'pointer', 'int', 'pointer'));
  const handler = callback(signature('void', 'int'), () => {
    // A handler is forgotten each time that it is called.
    setHandler();
    return goOn('aborted');
  });
  const setHandler = () => setters.forEach((set) => set(windowsAbort, handler));
  setHandler();
}

/** Has `goOn` called in place of the return of a call that fails. A fault on another thread stops that thread. */
export function catchFaults(goOn: (fault: Fault) => never): void {
  (isWindows ? catchOnWindows : catchSignals)(goOn);
}

function catchSignals(goOn: (fault: Fault) => never): void {
  const { SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGALRM } = constants.signals;
  const handler = callback(signature('void', 'int'), (signal) => {
    posix.unblock(signal);
    return goOn(signal === SIGABRT ? 'aborted' : 'crashed');
  });
  for (const signal of [SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP])
    libc.setHandler(signal, handler);
  libc.setHandler(SIGALRM, 0n);
}

/** Gives a function that has the system end this process in `seconds`, unless it is called again by then. */
export function watchdog(seconds: number): () => void {
  const milliseconds = Math.ceil(seconds * 1000);
  if (isWindows) return windowsWatchdog(milliseconds);
  // An itimerval, which ITIMER_REAL takes.
  const timer = outputs(['everySeconds', 'everyMicroseconds', 'seconds', 'microseconds']);
  raw.writePointer(timer.seconds, BigInt(Math.floor(milliseconds / 1000)));
  raw.writePointer(timer.microseconds, BigInt((milliseconds % 1000) * 1000));
  return () => void posix.setTimer(0, timer.everySeconds, 0n);
}

/** A timer calls its function with one pointer and TRUE, which TerminateProcess takes for a process and a status. */
function windowsWatchdog(milliseconds: number): () => void {
  const terminate: Pointer = findInKernel('TerminateProcess') ?? 0n;
  const { timer } = outputs(['timer']);
  return () => {
    if (raw.readPointer(timer)) windows.stopTimer(0n, raw.readPointer(timer), 0n);
    windows.startTimer(timer, 0n, terminate, windows.thisProcess(), milliseconds, 0, 0);
  };
}
