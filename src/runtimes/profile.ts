import type { Binary } from '../data/binary';
import type { RegistrationRole } from '../data/code';
import type { LibraryFault, RuleId } from '../data/finding';
import type { LibraryKind, Section, UnloadAdvice } from '../data/library';
import type { LibraryEvidence } from '../data/library-evidence';
import type { ModelEvidence, ModelQuery } from '../data/model-check';
import type { ListedOperator, OperatorDescription } from '../data/operator';
import type { HostSetting } from '../data/settings';
import type { Comparer } from './comparer';
import type { Host } from './host';

/** The judgements that only a runtime can make of its own plugins, by the rule that they belong to. */
export type RuntimeRules = Partial<Record<RuleId, (evidence: LibraryEvidence) => LibraryFault[]>>;

/** An entry point that the user may give another name. */
export interface RenamableEntry {
  usual: string;
  /** The entry point as it is exported when `extern "C"` was left out. */
  mangled: (binary: Binary, entry?: string) => string | undefined;
  /** Whether a name in an ELF symbol table is the entry point, with C or C++ linkage. */
  isSymbol: (name: string, entry?: string) => boolean;
}

/** All that Opvet knows of one kind of plugin. */
export interface Profile {
  kind: LibraryKind;
  /** The runtime's name for people. */
  name: string;
  /** The exports to keep as a file is read: all that this profile looks at. */
  exports: RegExp;
  recognises(binary: Binary): boolean;
  /** The export that it is recognised by, in words. */
  recognisedBy?: string;
  /** Weaker evidence, which is enough for a file that the user named. */
  admits?(binary: Binary): boolean;
  /** Whether a file is the runtime itself, which the user may take for a plugin. */
  isRuntimeItself?: (binary: Binary) => boolean;
  /** What its real host is called, for a kind that can have one. */
  hostName?: string;
  /** The setting that names such a file, if that is not `runtime`. */
  hostSetting?: HostSetting;
  renamableEntry?: RenamableEntry;
  /** How to get an export that the host requires, if defining it is not the way. */
  exportCure?: (name: string) => string | undefined;
  /** The libraries and the symbols that the host has loaded before it loads the plugin. */
  isHostLibrary?: (soname: string) => boolean;
  hostSymbols?: RegExp;
  /** The host's own code in a call stack, on which no finding should land. */
  hostCode?: { fileNames: RegExp; headers: RegExp; functions: RegExp };
  /** A function if that depends on what the file is. */
  unload?: UnloadAdvice | ((binary: Binary) => UnloadAdvice);
  /** What the file alone shows of it: a more exact name, and lists for the tree. */
  describe?: (binary: Binary) => { name: string; sections: Section[] };
  describeOperator?(operator: ListedOperator): OperatorDescription;
  /** What stands before a name, in its own statement of the source, where it is being registered. */
  registeringCode?: Partial<Record<RegistrationRole, RegExp>>;
  /** The methods of the user's kernel class that a template in the runtime's headers calls. */
  kernelMethods?: string[];
  /** Why this file is not to be loaded. */
  refusal?: (binary: Binary) => string | undefined;
  /** Absent for a kind that is only read. */
  host?: Host;
  rules?: RuntimeRules;
  /** For `diff`. It is loaded only then. */
  comparer?: () => Promise<Comparer>;
  /** Holds an ONNX model against listed libraries, for the runtime that runs such models. */
  surveyModel?: (query: ModelQuery) => Promise<ModelEvidence>;
}
