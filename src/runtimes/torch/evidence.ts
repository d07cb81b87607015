// What this folder and its driver gather, for its own rules.
import type { Location } from '../../data/finding';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { blockKinds, StringAbi } from './abi';
import type { OtherHeaders } from './built-with';

/** What the files show of a library and the chosen PyTorch. */
export interface TorchFit {
  /** Its release and folder, in words. */
  torch: string;
  isStable: boolean;
  /** PyTorch's symbols that the library uses and this one does not have. */
  lacking?: { count: number; example: string };
  /** PyTorch's, if the library has the other. */
  wantedStringAbi?: StringAbi;
  otherHeaders?: OtherHeaders;
  writtenKeys: [namespace: string, key: string][];
  lackedGpuLibrary?: string;
}

/** A TORCH_LIBRARY, or one of its relatives, as it starts. */
export interface Block {
  kind: (typeof blockKinds)[number];
  namespace: string;
  /** As the PyTorch that loads it understands it. */
  key?: string;
  /** Its path is relative if the file was not found. */
  place: Location;
}

/** Two kernels for one operator and key. */
export interface Override {
  operator: string;
  key: string;
  winner?: Location;
  loser?: Location;
}

/** `thrown` is the message of an exception that nothing caught. */
export type Sighting = { block: Block } | { override: Override } | { thrown: string };

export const fitOf = ({ examination }: LibraryEvidence) =>
  examination?.details as TorchFit | undefined;

export function sightingsOf({ load }: Pick<LibraryEvidence, 'load'>) {
  const all = (load?.details ?? []) as Sighting[];
  return {
    blocks: all.flatMap((each) => ('block' in each ? each.block : [])),
    overrides: all.flatMap((each) => ('override' in each ? each.override : [])),
    thrown: all.flatMap((each) => ('thrown' in each ? each.thrown : [])).at(0),
  };
}

const macros = {
  def: 'TORCH_LIBRARY',
  impl: 'TORCH_LIBRARY_IMPL',
  fragment: 'TORCH_LIBRARY_FRAGMENT',
};

export function describeBlock({ kind, namespace, key }: Block): string {
  return `${macros[kind]}(${[namespace, key].filter(Boolean).join(', ')})`;
}
