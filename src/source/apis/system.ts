// The names, fixed by the operating system and by device libraries, that the analysis knows.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const libraryOpens = words(`dlopen dlmopen LoadLibrary LoadLibraryA LoadLibraryW
  LoadLibraryEx LoadLibraryExA LoadLibraryExW LoadPackagedLibrary`);
export const libraryCloses = words('dlclose FreeLibrary');
/** The close of Windows, where the runtime's newer calls take wide paths. */
export const widePathClose = 'FreeLibrary';
export const symbolLookups = words('dlsym dlvsym GetProcAddress');
export const loaderCalls = new Set([...libraryOpens, ...libraryCloses, ...symbolLookups]);

/** Calls that leave the process with a pointer to the caller's code. */
export const hookCalls = words(`pthread_create pthread_key_create tss_create thrd_create
  signal sigaction on_exit detach`);

/** Descriptors are left out: they are plain host memory, and need no device. */
export const deviceRelease =
  /^(cu|hip|roc|miopen|nccl|acl|nvjpeg|cl|ze)[a-zA-Z_]*(Destroy|destroy|Free|Release)(?!\w*Descriptor)/;

/** What the name of a call that puts a library's code into a registry tends to have in it. */
export const registeringCall = /regist/i;
/** The same for a function that is looked up in the library. */
export const registeringSymbol = /^_*regist|regist\w*(op|kernel|plugin|pass)/i;
