// The message of a C++ exception that nothing caught, where the C++ library is GCC's.
import { outputs, readMessage, slotOf } from '../memory';
import { call, raw, signature } from '../native';
import type { NativeLibrary } from '../native';

/** The Itanium C++ ABI: the thrown object follows its __cxa_exception, which starts with its type. */
const exceptionHeaderSize = 112n;
/** In the virtual table of std::exception, after the two destructors. */
const whatSlot = 2;

const names = {
  globals: '__cxa_get_globals',
  standardType: '_ZTISt9exception',
  catches: '_ZNK10__cxxabiv117__class_type_info10__do_catchEPKSt9type_infoPPvj',
};

const getPointer = signature('pointer');
const getText = signature('pointer', 'pointer');
const catchesType = signature('int', 'pointer', 'pointer', 'pointer', 'uint32');

/** Gives a function to call after an abort. `library` is searched with its dependencies. */
export function exceptionReader(library: NativeLibrary): () => string | undefined {
  const [globals, standardType, catches] = Object.values(names).map((name) => library.find(name));
  if (process.platform !== 'linux' || !globals || !standardType || !catches) return () => undefined;
  const { object } = outputs(['object']);
  let lastRead = 0n;
  return () => {
    // std::terminate counts the exception as caught, which makes it the first of the thread's list.
    const header = raw.readPointer(call(globals, getPointer));
    if (!header || header === lastRead) return undefined;
    lastRead = header;
    raw.writePointer(object, header + exceptionHeaderSize);
    const isStandard = call(catches, catchesType, standardType, raw.readPointer(header), object, 1);
    if ((isStandard & 0xff) === 0) return undefined;
    const thrown = raw.readPointer(object);
    const what = raw.readPointer(slotOf(raw.readPointer(thrown), whatSlot));
    return readMessage(call(what, getText, thrown));
  };
}
