// What this folder tells its drivers in the probe.
import type { PluginJob, Trial } from '../../data/probe';

export interface OrtSetup {
  /** The release that the imitated runtime claims to be. */
  release?: string;
  /** Above this, GetApi returns NULL as a real runtime's does. */
  highestApi?: number;
}

/** A model with one node, with which to run an operator. */
export interface OneNodeInput {
  /** In base 64. */
  model: string;
  inputs: { name: string; type: number }[];
  outputs: { name: string; type: number }[];
}

export type OrtJob = PluginJob<OrtSetup>;
export type OrtTrial = Trial<OneNodeInput>;
