// Calls into a real runtime's table, with no JavaScript callback anywhere. Those cannot run at exit.
import { apiSlots } from '../../runtimes/onnxruntime/abi';
import type { ApiFunction } from '../../runtimes/onnxruntime/abi';
import { PluginFailure } from '../journal';
import { outputs, readMessage, slotOf } from '../memory';
import { call, raw, signature } from '../native';
import type { Pointer, Signature } from '../native';
import { signatures } from './api';

/** The runtime returned an error. */
export class RuntimeRefusal extends Error {}

/** The end of a runtime's message is the operator's own part. */
export const ownPartOf = ({ message }: RuntimeRefusal) =>
  message.replace(/^.*Status Message: /s, '');

type Value = Pointer | number;

const shapes: Signature[] = [];

/** Every argument is an integer or a pointer, and each of those takes one register or stack slot. */
function shapeOf(count: number): Signature {
  return (shapes[count] ??= signature(
    'pointer',
    ...Array.from({ length: count }, () => 'pointer' as const),
  ));
}

export class Calls {
  private readonly result = outputs(['result']).result;

  constructor(readonly table: Pointer) {}

  do(name: ApiFunction, ...values: Value[]): void {
    this.check(call(this.address(name), shapeOf(values.length), ...values.map(BigInt)) as Pointer);
  }

  /** Calls a function that gives its result through its last argument. */
  make(name: ApiFunction, ...values: Value[]): Pointer {
    this.do(name, ...values, this.result);
    return raw.readPointer(this.result);
  }

  /** Calls a function that returns its result, and cannot fail. */
  get(name: ApiFunction, object: Pointer): Pointer {
    return call(this.address(name), signatures.one, object);
  }

  release(name: ApiFunction & `Release${string}`, object: Pointer): void {
    call(this.address(name), signatures.release, object);
  }

  check(status: Pointer): void {
    if (!status) return;
    const message = readMessage(this.get('GetErrorMessage', status));
    this.release('ReleaseStatus', status);
    throw new RuntimeRefusal(message);
  }

  private address(name: ApiFunction): Pointer {
    return raw.readPointer(slotOf(this.table, apiSlots[name]));
  }
}

/** Runs calls that lead into the plugin, whose refusal is then the job's result. */
export function asPluginsAnswer<T>(entry: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof RuntimeRefusal
      ? new PluginFailure({ cause: 'refused', entry, text: error.message })
      : error;
  }
}
