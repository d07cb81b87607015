// A typed face on koffi. A pointer is a bigint, and NULL is 0n.
import * as koffi from 'koffi';

export type Pointer = bigint;

interface Types {
  void: undefined;
  int: number;
  uint32: number;
  size: number;
  pointer: Pointer;
  /** Only as an argument going out. Text coming in is a pointer, so that its length can be checked. */
  string: string;
  /** The same in UTF-16, for Windows. */
  wide: string;
  /** Only as an argument going out: the address of an array's own memory. */
  bytes: Uint8Array;
}
export type Type = keyof Types;
export type Values<List extends readonly Type[]> = {
  -readonly [Index in keyof List]: Types[List[Index]];
};

export interface Signature<
  Result extends Type = Type,
  List extends readonly Type[] = readonly Type[],
> {
  result: Result;
  parameters: List;
  prototype: koffi.TypeObject;
}

/** As deep as the main thread's stack in a real host. koffi's own are 1 MiB and 128 KiB. */
export const stackSize = 8 * 2 ** 20;
koffi.config({ sync_stack_size: stackSize, async_stack_size: stackSize });

const koffiTypes = {
  void: 'void',
  int: 'int',
  uint32: 'uint32',
  size: 'size_t',
  pointer: 'void *',
  string: 'str',
  wide: 'str16',
  bytes: 'void *',
};

export function signature<Result extends Type, const List extends readonly Type[]>(
  result: Result,
  ...parameters: List
): Signature<Result, List> {
  const prototype = koffi.proto(
    koffiTypes[result],
    parameters.map((type) => koffiTypes[type]),
  );
  return { result, parameters, prototype };
}

function incoming(type: Type | undefined, value: unknown): unknown {
  if (type === 'pointer') return value ?? 0n;
  return type === 'size' ? Number(value) : value;
}

export function call<Result extends Type, List extends readonly Type[]>(
  target: Pointer,
  { result, prototype }: Signature<Result, List>,
  ...values: Values<List>
): Types[Result] {
  return incoming(result, koffi.call(target, prototype, ...values)) as Types[Result];
}

let detour: Pointer | undefined;

/** Has `callAside` go through a C function that takes the target and then its arguments. */
export function callAsideThrough(caller: Pointer | undefined): void {
  detour = caller;
}

/** Calls on another thread, which leaves this one free to answer callbacks from any thread. */
export function callAside<Result extends Type, List extends readonly Type[]>(
  target: Pointer,
  { result, parameters, prototype }: Signature<Result, List>,
  ...values: Values<List>
): Promise<Types[Result]> {
  const native = (
    detour
      ? koffi.decode(detour, signature(result, 'pointer', ...parameters).prototype)
      : koffi.decode(target, prototype)
  ) as { async(...values: unknown[]): void };
  return new Promise((resolve, reject) => {
    native.async(...(detour ? [target] : []), ...values, (error: Error | null, value: unknown) => {
      if (error) reject(error);
      else resolve(incoming(result, value) as Types[Result]);
    });
  });
}

/** A C function pointer to `body`, valid for the life of the process. */
export function callback<Result extends Type, List extends readonly Type[]>(
  { parameters, prototype }: Signature<Result, List>,
  body: (...values: Values<List>) => Types[Result],
): Pointer {
  return koffi.register((...values: unknown[]) => {
    try {
      return body(
        ...(values.map((value, index) => incoming(parameters[index], value)) as Values<List>),
      );
    } catch (error) {
      // The caller would be handed 0, which ONNX Runtime takes for success.
      return callbackFailed(error);
    }
  }, koffi.pointer(prototype));
}

let callbackFailed = (error: unknown): never => {
  throw error;
};

/** Sets how the job ends when a callback throws. */
export function onCallbackFailure(handler: (error: unknown) => never): void {
  callbackFailed = handler;
}

export interface NativeLibrary {
  find: (name: string) => Pointer | undefined;
  close: () => void;
}

/** dlopen's RTLD_LAZY and RTLD_GLOBAL. Windows has neither. */
export interface Binding {
  lazy?: boolean;
  global?: boolean;
}

/** koffi unloads a library when its handle is collected. */
const handles = new Set<koffi.LibraryHandle>();

/** Loads a library until it is closed; or, for null, gives the symbols of the process. */
export function openLibrary(path: string | null, binding: Binding = {}): NativeLibrary {
  const handle = koffi.load(path, binding);
  handles.add(handle);
  return {
    close: () => handle.unload(),
    find(name) {
      try {
        return koffi.address(handle.symbol(name));
      } catch {
        return undefined;
      }
    },
  };
}

/** Binds a function that takes nothing and returns, by value, a structure of integers of one type. */
export function structureReader<Field extends string>(
  target: Pointer,
  fields: readonly Field[],
  type: 'size' | 'uint32',
): () => Record<Field, number> {
  const structure = koffi.struct(
    Object.fromEntries(fields.map((name) => [name, koffiTypes[type]])),
  );
  const prototype = koffi.proto(structure, []);
  return () => koffi.call(target, prototype) as Record<Field, number>;
}

const wordPrototypes = new Map<number, koffi.TypeObject>();

/** Calls a function that returns a C++ object of up to four words through a hidden pointer, and gives those words. */
export function callForWords(target: Pointer, ...values: Pointer[]): Pointer[] {
  const prototype =
    wordPrototypes.get(values.length) ??
    koffi.proto(
      koffi.struct({ first: 'void *', second: 'void *', third: 'void *', fourth: 'void *' }),
      values.map(() => 'void *'),
    );
  wordPrototypes.set(values.length, prototype);
  const words = koffi.call(target, prototype, ...values) as Record<string, Pointer | null>;
  return Object.values(words).map((word) => word ?? 0n);
}

export const raw = {
  allocate: (bytes: number) => koffi.alloc('uint8', bytes) as Pointer,
  readPointer: (at: Pointer) => (koffi.decode(at, 'void *') as Pointer | null) ?? 0n,
  writePointer: (at: Pointer, value: Pointer) => koffi.encode(at, 'void *', value),
  readInt: (at: Pointer) => koffi.decode.int(at),
  writeInt: (at: Pointer, value: number) => koffi.encode(at, 'int', value),
  readText: (at: Pointer, bytes: number) => koffi.decode.string(at, bytes),
  readWide: (at: Pointer, units: number) => koffi.decode.string16(at, units),
  writeBytes: (at: Pointer, bytes: Uint8Array) => koffi.encode(at, 'uint8', bytes, bytes.length),
};
