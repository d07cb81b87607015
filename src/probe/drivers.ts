import type { LibraryKind } from '../data/library';
import type { Driver } from './driver';
import { mxnetDriver } from './mxnet/driver';
import { customOpsDriver } from './onnxruntime/driver';
import { providerDriver } from './onnxruntime/provider-driver';
import { torchDriver } from './torch/driver';
import { tritonDriver } from './triton/driver';

/** The driver of each kind that is loaded. */
export const drivers: Record<LibraryKind, Driver<never, never> | undefined> = {
  'ort-custom-ops': customOpsDriver,
  'ort-provider': providerDriver,
  mxnet: mxnetDriver,
  triton: tritonDriver,
  torch: torchDriver,
};
