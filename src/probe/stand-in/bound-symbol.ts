import type { StandIn } from '../../model/probe';

/** An export of a stand-in, and where it leads. */
export type BoundSymbol = StandIn['symbols'][number] & { address: bigint };
