export interface Import {
  name: string;
  /** A weak import may stay undefined. */
  weak: boolean;
  /** The symbol version asked for, and the dependency that must define that version. */
  version?: string;
  library?: string;
}

/** What the loader reads to find a file's dependencies. */
export interface Linkage {
  format: 'elf' | 'pe' | 'mach-o';
  type: 'shared-library' | 'executable' | 'object-file' | 'core-dump';
  /** As Node names it where it can: `x64`, `arm64`. */
  architecture: string;
  soname?: string;
  /** What a DLL or a dylib says that its version is, such as `1.30`. */
  fileVersion?: string;
  needed: string[];
  rpath: string[];
  runpath: string[];
  neededVersions: { library: string; version: string }[];
  definedVersions: string[];
  /** Linked with `-z nodelete`. */
  noDelete: boolean;
}

export interface Binary extends Linkage {
  imports: Import[];
  /** Only those that the reader was asked to keep: a large library has millions. */
  exports: string[];
  /** Such as `sm_80` for machine code and `compute_86` for PTX. Absent for none. */
  gpuArchitectures?: string[];
  /** The first GNU unique symbol. One is enough to keep the library mapped for good. */
  uniqueSymbol?: string;
}

/** Why a file cannot be read as a binary. */
export type FileProblem =
  | { cause: 'empty' }
  | { cause: 'truncated'; size: number; expected: number }
  | { cause: 'damaged' | 'unreadable'; detail: string }
  | { cause: 'other-format'; format: OtherFormat };

export type OtherFormat = 'archive' | 'linker-script' | 'lfs-pointer' | 'text' | 'data';

export type Reading<T> =
  { binary: T; problem?: undefined } | { binary?: undefined; problem: FileProblem };
