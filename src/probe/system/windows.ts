// What the probe needs of Windows: its loader, and an end to a process and all that it started.
import { constants } from 'node:fs';
import { openLibrary, raw } from '../native';
import type { NativeLibrary, Pointer } from '../native';
import { binder } from './binder';

let kernel32: NativeLibrary | undefined;

export function findInKernel(name: string): Pointer | undefined {
  return (kernel32 ??= openLibrary('kernel32.dll')).find(name);
}

const bind = binder('kernel32.dll', findInKernel);

// prettier-ignore
const kernel = {
  load: bind('LoadLibraryExW', 'pointer', 'wide', 'pointer', 'uint32'),
  unload: bind('FreeLibrary', 'int', 'pointer'),
  findByName: bind('GetProcAddress', 'pointer', 'pointer', 'string'),
  findByNumber: bind('GetProcAddress', 'pointer', 'pointer', 'size'),
  lastError: bind('GetLastError', 'uint32'),
  describeError: bind('FormatMessageW', 'uint32', 'uint32', 'pointer', 'uint32', 'uint32', 'pointer', 'uint32', 'pointer'),
  setErrorMode: bind('SetErrorMode', 'uint32', 'uint32'),
  createJob: bind('CreateJobObjectW', 'pointer', 'pointer', 'pointer'),
  configureJob: bind('SetInformationJobObject', 'int', 'pointer', 'int', 'pointer', 'uint32'),
  joinJob: bind('AssignProcessToJobObject', 'int', 'pointer', 'pointer'),
  thisProcess: bind('GetCurrentProcess', 'pointer'),
  terminate: bind('TerminateProcess', 'int', 'pointer', 'uint32'),
};

/** LOAD_WITH_ALTERED_SEARCH_PATH: dependencies come from the library's folder, the system's, then PATH. */
const searchBesideLibrary = 0x8;
const message = { fromSystem: 0x1000, ignoreInserts: 0x200, anyLanguage: 0, longest: 1024 };
const noDialog = { forCriticalErrors: 0x1, forCrashes: 0x2, forMissingFiles: 0x8000 };
/** JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64-bit Windows. */
const jobLimits = { kind: 9, size: 144, flagsAt: 16n, killOnClose: 0x2000 };

/** The sentence is in the user's language, so it is the number that the rules go by. */
function describeError(code: number): string {
  const { fromSystem, ignoreInserts, anyLanguage, longest } = message;
  const buffer = raw.allocate(longest * 2);
  const flags = fromSystem | ignoreInserts;
  const length = kernel.describeError(flags, 0n, code, anyLanguage, buffer, longest, 0n);
  const sentence = raw.readWide(buffer, length).replaceAll('%1', 'It').replace(/\s+/g, ' ');
  return `${sentence.replace(/[. ]+$/, '')} (Windows error ${code})`.trim();
}

/**
 * Loads a DLL as ONNX Runtime does. koffi looks for dependencies either beside the DLL or on PATH,
 * never in both. A name such as `#4` is found by its ordinal.
 */
export function openDll(path: string): NativeLibrary {
  const module = kernel.load(path, 0n, searchBesideLibrary);
  if (!module) throw new Error(describeError(kernel.lastError()));
  return {
    close: () => void kernel.unload(module),
    find: (name) =>
      (/^#\d{1,4}$/.test(name)
        ? kernel.findByNumber(module, Number(name.slice(1)))
        : kernel.findByName(module, name)) || undefined,
  };
}

/**
 * Only this process holds the job, so what it starts ends when it does. Node has a job of its own
 * that ends this process with its parent, but lets grandchildren leave.
 */
export function containOnWindows(): void {
  kernel.setErrorMode(noDialog.forCriticalErrors | noDialog.forCrashes | noDialog.forMissingFiles);
  const job = kernel.createJob(0n, 0n);
  const limits = raw.allocate(jobLimits.size);
  raw.writeInt(limits + jobLimits.flagsAt, jobLimits.killOnClose);
  kernel.configureJob(job, jobLimits.kind, limits, jobLimits.size);
  kernel.joinJob(job, kernel.thisProcess());
}

/** Each of Windows' two C libraries has its own descriptors and signal handlers. */
export function eachCLibrary() {
  const inLibrary = (name: string) => binder(name, openLibrary(name).find);
  return [inLibrary('ucrtbase.dll'), inLibrary('msvcrt.dll')] as const;
}

export function muteOnWindows(descriptors: number[]): void {
  const libraries = eachCLibrary();
  for (const inLibrary of libraries) inLibrary('fflush', 'int', 'pointer')(0n);
  for (const inLibrary of libraries) {
    const nowhere = inLibrary('_open', 'int', 'string', 'int')('NUL', constants.O_WRONLY);
    for (const each of descriptors) inLibrary('_dup2', 'int', 'int', 'int')(nowhere, each);
  }
}

/** Even _exit would run each DLL's destructors. */
export function terminateOnWindows(): void {
  kernel.terminate(kernel.thisProcess(), 0);
}
