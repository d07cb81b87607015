// MXNet's extension interface. Every export is plain C, and returns non-zero for success.

export interface Abi {
  releases: string;
  /** What the hosts that accept this ABI pass to `initialize`: major * 10000 + minor * 100 + patch. */
  hostVersions: number[];
  hasMessages: boolean;
}

/** By the number that `_opVersion` returns. The numbers between belong to untagged snapshots. */
export const abis: Record<number, Abi> = {
  7: { releases: '1.7', hostVersions: [10700, 20000], hasMessages: false },
  10: { releases: '1.8', hostVersions: [10800, 20000], hasMessages: true },
  11: { releases: '1.9 and 2.0', hostVersions: [20000, 10901, 10900], hasMessages: true },
};

/** A library without `_opVersion`, which registers nothing that can be listed. */
export const unversionedAbi: Abi = {
  releases: '1.6',
  hostVersions: [10600, 20000],
  hasMessages: false,
};

/** What `_opRegGet` writes through its arguments, in their order after the index. */
export const operatorFields = [
  'name',
  'isSubgraph',
  'forwardDevices',
  'forwardFunctions',
  'forwardCount',
  'backwardDevices',
  'backwardFunctions',
  'backwardCount',
  'statefulDevices',
  'statefulFunctions',
  'statefulCount',
  'parseAttributes',
  'inferType',
  'inferStorageType',
  'inferShape',
  'mutateInputs',
] as const;

/** Likewise `_partRegGet`, after its two indexes. */
export const strategyFields = [
  'name',
  'supportedOps',
  'createSelector',
  'reviewSubgraph',
  'operator',
] as const;

/** Likewise `_passRegGet`. */
export const passFields = ['body', 'name'] as const;

/** The contexts that MXNet looks for. */
export const devices = ['cpu', 'gpu'];

/** The exports that MXNet insists on and that a listing does not call. */
export function supportExports(version: number): string[] {
  // prettier-ignore
  const operator = [
    'Free', 'ParseAttrs', 'InferShape', 'InferType', 'InferSType', 'FCompute', 'MutateInputs',
    'CreateOpState', 'FStatefulCompute', ...(version >= 11 ? ['DestroyOpState'] : []),
  ];
  // prettier-ignore
  const partitioner = [
    'SupportedOps', 'CreateSelector', 'Select', 'SelectInput', 'SelectOutput', 'Filter', 'Reset', 'ReviewSubgraph',
  ];
  return [
    ...operator.map((name) => `_opCall${name}`),
    ...partitioner.map((name) => `_partCall${name}`),
    '_passCallGraphPass',
  ];
}
