// The real dispatcher, through functions that are private to libtorch_cpu.
import { limits } from '../../data/probe';
import { dispatcherSymbols, stringAbis } from '../../runtimes/torch/abi';
import { withOverload } from '../../runtimes/torch/operator';
import { step } from '../journal';
import { absurd, readMessage } from '../memory';
import { call, callForWords, raw, signature } from '../native';
import type { Pointer } from '../native';
import { loadLibrary } from '../plugin';
import type { Plugin } from '../plugin';
import { libc } from '../system/libc';

export interface Dispatcher {
  library: Plugin;
  /** Each operator's whole name, and the address that stands for it. */
  names(): Map<string, Pointer>;
  /** What `torch._C._dispatch_dump` gives. */
  dump(name: Pointer): string;
  keyName(key: number): string | undefined;
}

const longestDump = 2 ** 20;
const getPointer = signature('pointer');
const nameOfKey = signature('pointer', 'uint32');

/** An operator that every PyTorch has, and how its dump must start. */
const known = {
  name: 'aten::add.Tensor',
  dump: /^name: aten::add\.Tensor\nschema: aten::add\.Tensor\(Tensor self, [^]*^CPU: /m,
};

export function openDispatcher(path: string): Dispatcher {
  step('loading PyTorch', { inHost: true });
  const library = loadLibrary(path, { lazy: true });
  function find(name: string): Pointer {
    const address = library.find(name);
    if (!address) throw absurd(`it does not export ${name}`);
    return address;
  }
  const strings = library.find(stringAbis.old.dump) ? stringAbis.old : stringAbis.new;
  const [allNames, findOperator, dumpState] = [
    find(dispatcherSymbols.allNames),
    find(dispatcherSymbols.find),
    find(strings.dump),
  ];
  const keyName = library.find(dispatcherSymbols.keyName);

  step("reading PyTorch's own operators", { inHost: true });
  const self = call(find(dispatcherSymbols.dispatcher), getPointer);
  const [stringSize, itemSize] = [BigInt(strings.size), BigInt(2 * strings.size)];
  const textAt = (string: Pointer) => readMessage(raw.readPointer(string));

  const dispatcher: Dispatcher = {
    library,
    names() {
      const [begin = 0n, end = 0n] = callForWords(allNames, self);
      if (
        end < begin ||
        (end - begin) % itemSize !== 0n ||
        (end - begin) / itemSize > 2 * limits.registrations
      )
        throw absurd('its list of operators has another layout');
      const names = new Map<string, Pointer>();
      for (let item = begin; item < end; item += itemSize)
        names.set(withOverload(textAt(item), textAt(item + stringSize)), item);
      return names;
    },
    dump(name) {
      const [first = 0n, second = 0n] = callForWords(findOperator, self, name);
      // Up to 2.1 the result starts with a flag.
      const [text = 0n] = callForWords(dumpState, first & 1n ? second : first);
      return raw.readText(text, libc.stringLength(text, longestDump));
    },
    keyName: (key) => (keyName ? readMessage(call(keyName, nameOfKey, key)) : undefined),
  };
  return dispatcher;
}

/** The names of PyTorch's own operators, once they have shown that the private functions work. */
export function ownNames(dispatcher: Dispatcher): Set<string> {
  const names = dispatcher.names();
  const sample = names.get(known.name);
  if (!sample || !known.dump.test(dispatcher.dump(sample)))
    throw absurd(`it does not describe ${known.name} as other releases do`);
  return new Set(names.keys());
}
