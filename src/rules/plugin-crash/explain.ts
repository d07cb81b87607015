import type { Ending } from '../../data/library-evidence';
import { limits } from '../../data/probe';

/** What the C++ runtime prints when nothing catches an exception. */
const uncaught = /terminate called after throwing an instance of '(.+)'(?:\s+what\(\):\s+(.*))?/;

export function explain(ending: Ending, doing: string, output = ''): string | undefined {
  switch (ending.by) {
    case 'finishing':
      return undefined;
    case 'signal': {
      const [, type, what] = uncaught.exec(output) ?? [];
      return type
        ? `threw ${type}${what ? ` ("${what}")` : ''} while ${doing}, which aborts the process (${ending.signal}). Catch it and return an error: an exception must not cross a C interface.`
        : `crashed with ${ending.signal} while ${doing}. It would crash its host at the same step.`;
    }
    case 'exit':
      return `ended the process with exit status ${ending.code} while ${doing}. Return an error instead, so that the host can go on.`;
    case 'deadline':
      return `was still ${doing} after ${ending.seconds} s, and was stopped. If it is only slow, raise the timeout.`;
    case 'flood':
      return ending.of === 'output'
        ? `printed more than ${limits.outputBytes / 2 ** 20} MiB while ${doing}, and was stopped.`
        : `gave a listing of more than ${limits.journalBytes / 2 ** 20} MiB while ${doing}, and was stopped.`;
  }
}
