import { call, openLibrary, signature } from '../native';
import type { Pointer, Type, Values } from '../native';

const library = openLibrary(process.platform === 'win32' ? 'ucrtbase.dll' : null);

/** The address of a C library function, which not every system has. */
export function findInLibc(name: string): Pointer | undefined {
  return library.find(name);
}

/** A C library function that is looked up when first called. */
function bind<Result extends Type, const List extends readonly Type[]>(
  name: string,
  result: Result,
  ...parameters: List
) {
  const shape = signature(result, ...parameters);
  let target: Pointer | undefined;
  return (...values: Values<List>) => {
    target ??= findInLibc(name);
    if (!target) throw new Error(`The C library has no ${name}.`);
    return call(target, shape, ...values);
  };
}

export const libc = {
  exitNow: bind('_exit', 'void', 'int'),
  onExit: bind('on_exit', 'int', 'pointer', 'pointer'),
  flush: bind('fflush', 'int', 'pointer'),
  duplicate: bind('dup2', 'int', 'int', 'int'),
  control: bind('fcntl', 'int', 'int', 'int', 'int'),
  setLimit: bind('setrlimit', 'int', 'int', 'pointer'),
  createMemoryFile: bind('memfd_create', 'int', 'string', 'uint32'),
  open: bind('dlopen', 'pointer', 'pointer', 'int'),
  setHandler: bind('signal', 'pointer', 'int', 'pointer'),
  stringLength: bind('strnlen', 'size', 'pointer', 'size'),
};
