import { openLibrary } from '../native';
import { binder } from './binder';

/** The address of a C library function, which not every system has. */
export const findInLibc = openLibrary(process.platform === 'win32' ? 'ucrtbase.dll' : null).find;

const bind = binder('The C library', findInLibc);

export const libc = {
  allocate: bind('malloc', 'pointer', 'size'),
  free: bind('free', 'void', 'pointer'),
  exitNow: bind('_exit', 'void', 'int'),
  onExit: bind('on_exit', 'int', 'pointer', 'pointer'),
  flush: bind('fflush', 'int', 'pointer'),
  duplicate: bind('dup2', 'int', 'int', 'int'),
  control: bind('fcntl', 'int', 'int', 'int', 'int'),
  setLimit: bind('setrlimit', 'int', 'int', 'pointer'),
  createMemoryFile: bind('memfd_create', 'int', 'string', 'uint32'),
  open: bind('dlopen', 'pointer', 'pointer', 'int'),
  findModule: bind('dladdr', 'int', 'pointer', 'pointer'),
  setHandler: bind('signal', 'pointer', 'int', 'pointer'),
  stringLength: bind('strnlen', 'size', 'pointer', 'size'),
  wideLength: bind('wcsnlen', 'size', 'pointer', 'size'),
};
