import type { LibraryKind } from '../model/library';
import type { Driver } from './driver';
import { mxnetDriver } from './mxnet/driver';
import { customOpsDriver } from './onnxruntime/driver';

export const drivers: Partial<Record<LibraryKind, Driver>> = {
  'ort-custom-ops': customOpsDriver,
  mxnet: mxnetDriver,
};
