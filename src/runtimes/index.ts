import { mxnet } from './mxnet/profile';
import { ortCustomOps } from './onnxruntime/profile';
import { ortProvider } from './onnxruntime/provider';
import type { Profile } from './profile';
import { torch } from './torch/profile';
import { triton } from './triton/profile';

/** Every kind of plugin. A file that fits several is taken for the first. */
export const profiles: Profile[] = [ortProvider, ortCustomOps, mxnet, triton, torch];
