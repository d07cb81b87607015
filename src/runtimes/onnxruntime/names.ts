// The names by which ONNX Runtime and its plugins are known in a file.
import type { Binary } from '../../data/binary';

export const defaultEntry = 'RegisterCustomOps';

/** The runtime's one way in. Every other function is reached through the table that it leads to. */
export const apiBaseFunction = 'OrtGetApiBase';

export function isRuntimeName(soname: string): boolean {
  return /(^|\/)(lib)?onnxruntime(-[0-9a-f]+)?(\.so[.\d]*|[.\d]*\.dylib|\.dll)$/i.test(soname);
}

/** The entry point as it is exported when `extern "C"` was left out, in a namespace or not. */
export function mangledEntry({ exports }: Binary, entry = defaultEntry): string | undefined {
  return exports.find(
    (name) =>
      name.startsWith(`?${entry}@`) ||
      (name.startsWith('_Z') &&
        name.includes(`${entry.length}${entry}`) &&
        /17OrtSessionOptions|^_Z\d/.test(name)),
  );
}

/** Whether a name in an ELF symbol table is the entry point, with C or C++ linkage. */
export function isEntrySymbol(name: string, entry = defaultEntry): boolean {
  return name === entry || name.includes(`${entry.length}${entry}P`);
}
