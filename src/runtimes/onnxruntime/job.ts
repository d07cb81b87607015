// What this folder tells its drivers in the probe.
import type { RunTask } from '../../data/kernel';
import type { PluginJob, Trial } from '../../data/probe';

export interface OrtSetup {
  /** The release that the imitated runtime claims to be. */
  release?: string;
  /** Above this, GetApi returns NULL as a real runtime's does. */
  highestApi?: number;
}

/** What a driver journals as `details`. */
export interface OrtSighting {
  readsRelease?: true;
}

/** A tensor within JSON: its strings, or its bytes in base 64. */
export interface InlineTensor {
  type: string;
  shape: number[];
  data: string | string[];
}

/** A model, and what to run it on in the lifecycle checks. */
export interface OneNodeInput {
  /** Its bytes in base 64, or its file. */
  model: string | { path: string };
  inputs: { name: string; tensor: InlineTensor }[];
}

/** An operator's node, around which the driver makes a model for each set of shapes. */
export interface NodeSubject {
  /** The file of its NodeProto, whose attributes may be large. */
  nodeFile: string;
  name: string;
  domain: string;
  opset: number;
  /** As the operator declares them, which tells it from its overloads. */
  declaredInputs: string[];
  infersShapes: boolean;
  /** Whether its name or its attributes say that it is random. */
  soundsRandom: boolean;
  inputNames: string[];
  outputs: { name: string; type: number; need: 'required' | 'optional' | 'unclear' }[];
}

export type OrtSubject = NodeSubject | { model: string; inputNames: string[] };

export type OrtJob = PluginJob<OrtSetup>;
export type OrtTrial = Trial<OneNodeInput>;
export type RunJob = OrtJob & RunTask<OrtSubject>;
