// What Opvet calls in libtorch_cpu. None of it is public, so the driver tries it before it trusts it.

export const coreLibrary = 'libtorch_cpu.so';

export const dispatcherSymbols = {
  dispatcher: '_ZN3c1010Dispatcher13realSingletonEv',
  allNames: '_ZN3c1010Dispatcher13getAllOpNamesEv',
  find: '_ZN3c1010Dispatcher6findOpERKNS_12OperatorNameE',
  keyName: '_ZN3c108toStringENS_11DispatchKeyE',
};

/** The two layouts of std::string. Each starts with a pointer to its text. */
export const stringAbis = {
  new: { size: 32, dump: '_ZNK3c104impl13OperatorEntry9dumpStateB5cxx11Ev', macro: 1 },
  old: { size: 8, dump: '_ZNK3c104impl13OperatorEntry9dumpStateEv', macro: 0 },
};
export type StringAbi = keyof typeof stringAbis;

/** Takes the object, the kind of block, its namespace, an optional key, a file and a line. */
export const libraryConstructor = /^_ZN5torch7LibraryC[12]E/;
export const blockKinds = ['def', 'impl', 'fragment'] as const;

/** Each takes a namespace, a key if it is `impl`, a file, a line and a place for the handle. */
export const stableBlock = /^aoti_torch_library_init_(def|impl|fragment)$/;
/** Each takes a handle, and then a schema or an operator's name. */
export const stableDefinition = /^(aoti_)?torch_library_def(_with_tags)?$/;
export const stableKernel = /^(aoti_)?torch_library_impl$/;
