import type { LibraryKind } from '../data/library';
import type { Driver } from './driver';
import { mxnetDriver } from './mxnet/driver';
import { customOpsDriver } from './onnxruntime/driver';
import { providerDriver } from './onnxruntime/provider-driver';
import { tritonDriver } from './triton/driver';

export const drivers: Partial<Record<LibraryKind, Driver>> = {
  'ort-custom-ops': customOpsDriver,
  'ort-provider': providerDriver,
  mxnet: mxnetDriver,
  triton: tritonDriver,
};
