import type { Ending } from '../../data/library-evidence';

/** Windows has no signals: a process that crashes exits with the code of its exception. */
const exceptions: Record<number, string> = {
  0x80000003: 'a breakpoint',
  0xc0000005: 'an access violation',
  0xc000001d: 'an illegal instruction',
  0xc0000094: 'a division by zero',
  0xc00000fd: 'a stack overflow',
  0xc0000374: 'a corrupted heap',
  0xc0000409: 'an abort or a buffer overrun',
  0xe06d7363: 'an uncaught C++ exception',
};

/** Any other NTSTATUS of error severity. Above these lie the negative numbers given to exit. */
const isErrorStatus = (code: number) => code >= 0xc0000000 && code < 0xd0000000;

export function endingOf(code: number | null, signal: string | null): Ending {
  if (signal) return { by: 'signal', signal };
  if (code === null) return { by: 'exit', code: -1 };
  const exception = exceptions[code] ?? (isErrorStatus(code) ? 'an exception' : undefined);
  return exception
    ? { by: 'signal', signal: `${exception} (0x${code.toString(16).toUpperCase()})` }
    : { by: 'exit', code: code | 0 };
}
