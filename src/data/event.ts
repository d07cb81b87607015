// What the observer writes to its journal. Addresses are numbers, and so are booleans.
import type { Launch } from './process';

interface Common {
  process: number;
  thread: number;
  /** Microseconds on the monotonic clock. */
  time: number;
  /** How many events before this one could not be written. */
  lost?: number;
  stack?: number[];
}

export type HoldKind =
  | 'operator'
  | 'logger'
  | 'allocator'
  | 'create-hook'
  | 'join-hook'
  | 'provider'
  | 'registry'
  | 'thread'
  | 'thread-key'
  | 'thread-local'
  | 'signal-handler'
  | 'exit-callback';

export type Gap =
  | 'memory'
  | 'protected-runtime'
  | 'embedded-runtime'
  | 'second-runtime'
  | 'other-allocator'
  | 'unheard-sanitizer'
  | 'long-reports';

/** The events that say only what they happened to. */
type Plain =
  | 'start'
  | 'forked'
  | 'exiting'
  | 'close'
  | 'closed'
  | 'release'
  | 'use-options'
  | 'env-release'
  | 'env-level'
  | 'env-use'
  | 'no-logger'
  | 'logger-data-freed'
  | 'exit-mark'
  | 'exit-mark-reached'
  | 'returned'
  | 'thread-end'
  | 'local-destroying'
  | 'local-wrote-freed'
  | 'local-destroyed'
  | 'crash-stack'
  | 'sanitizer-stack';

type ProviderStep = 'provider-registering' | 'provider-registered' | 'provider-unregistering';

type Body =
  | { [Type in Plain]: { type: Type; subject: number } }[Plain]
  | { type: 'load'; path: string; base: number; start: number; end: number; permanent: number }
  /** `subject` is 0 unless a loaded library already has the name. */
  | { type: 'open'; subject: number; changed: number; pins: number }
  /** `keys` has three numbers for each: the key, and the workers and other threads with a value. */
  | { type: 'unloading'; subject: number; signals: number[]; keys: number[] }
  | { type: 'unloaded'; subject: number; signals: number[]; keys: number[] }
  | { type: 'runtime'; subject: number; version: string }
  | { type: 'hold'; kind: HoldKind; subject: number; target: number }
  | { type: 'thread'; subject: number; targets: number[] }
  | { type: 'options'; subject: number; source: number }
  | { type: 'add-domain'; subject: number; source: number }
  | { type: 'session'; subject: number; source: number }
  /** An entry that the thread's next 'env-create' asks for. */
  | { type: 'env-config'; key: string; value: string }
  | {
      type: 'env-create';
      subject: number;
      level: number;
      logger: number;
      loggerData: number;
      pools: number;
    }
  /** `target` is 0 when the allocator is unregistered. */
  | { type: 'env-allocator'; memory: string; target: number }
  /** `devices` are all that the Env has at that moment. */
  | { [Type in ProviderStep]: { type: Type; name: string; devices: number[] } }[ProviderStep]
  | { type: 'provider-chosen'; subject: number; devices: number[] }
  /** An exec or a spawn that began at `since`. `child` is 0 if its id is not known. */
  | ({ type: 'launch'; child: number; since: number } & Launch)
  | { type: 'launch-failed' }
  | { type: 'exited'; status: number }
  /** An end that runs no exit handlers, as by `_exit`. */
  | { type: 'quit'; status: number }
  | { type: 'crash'; signal: number; parent: number; code: number; data: number }
  | { type: 'sanitizer-text'; text: string }
  | { type: 'gap'; reason: Gap };

export type Event = Common & Body;
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
