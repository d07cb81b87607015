import type { LibraryKind } from '../model/library';
import type { Job } from '../model/probe';
import { listExtension } from './mxnet/extension';
import { listCustomOps } from './onnxruntime/custom-ops';

/** A driver plays the host for one kind of plugin, and journals what it finds. */
export const drivers: Partial<Record<LibraryKind, (job: Job) => void | Promise<void>>> = {
  'ort-custom-ops': listCustomOps,
  mxnet: listExtension,
};
