import type { StandIn } from '../../data/probe';

/** An export of a stand-in, and where it leads. */
export type BoundSymbol = StandIn['symbols'][number] & { address: bigint };
