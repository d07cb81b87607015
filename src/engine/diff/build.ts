// One side of a comparison: libraries that were loaded, or read back from a saved listing.
import type { Inspection } from '../../data/library';
import type { ListedLibrary } from '../run/run-cases';

export interface BuiltLibrary extends Inspection {
  /** Absent for one from a saved listing. */
  listed?: ListedLibrary;
  /** The listing that it is from. */
  savedIn?: string;
  /** Set if that listing has no attributes, GPU architectures, oldest hosts or findings' keys. */
  isFirstFormat?: boolean;
  /** Set if that listing left findings out, as their rules were off. */
  hidesFindings?: boolean;
}

/** Where a finding about it belongs. A listing's library may be on another machine. */
export const fileOf = ({ savedIn, library }: BuiltLibrary) => savedIn ?? library.path;
