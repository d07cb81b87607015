// A real OrtKernelInfo, for a kernel that needs more of the runtime than is imitated.
import { customOpFields } from '../../../runtimes/onnxruntime/abi';
import type { CustomOpField } from '../../../runtimes/onnxruntime/abi';
import { fatalLogLevel } from '../../../runtimes/onnxruntime/attribute-abi';
import type { Carrier } from '../../../runtimes/onnxruntime/carrier';
import { cString, outputs } from '../../memory';
import { raw } from '../../native';
import type { Pointer } from '../../native';
import type { Api } from '../api';
import { Calls } from '../calls';
import { loadRuntime } from '../real-runtime';
import { invoke, pointerFunction } from './table';

const operatorSize = 256;

/**
 * Makes a session for an operator of our own with the same arguments, and copies the info that its
 * kernel is given. The session is never released, since the copy points into it.
 */
export function realInfoMaker(runtime: string, api: Api): (carrier: Carrier) => Pointer {
  const calls = new Calls(loadRuntime(runtime, { global: false }).table);
  const env = calls.make('CreateEnv', fatalLogLevel, cString('opvet'));
  const { copy } = outputs(['copy']);
  let current: Carrier;

  const operator = raw.allocate(operatorSize);
  const set = (field: CustomOpField, body: Parameters<typeof pointerFunction>[0]) =>
    raw.writePointer(operator + BigInt(customOpFields[field].offset), pointerFunction(body));
  raw.writeInt(operator, 1);
  set('GetName', () => cString(current.name));
  set('GetExecutionProviderType', () => 0n);
  set('GetInputTypeCount', () => BigInt(current.inputs.length));
  set('GetOutputTypeCount', () => BigInt(current.outputs.length));
  set('GetInputType', (_operator, index) => BigInt(current.inputs[Number(index)] ?? 0));
  set('GetOutputType', (_operator, index) => BigInt(current.outputs[Number(index)] ?? 0));
  // Newer runtimes call these whatever the operator's version is. 0 is for a required argument.
  set('GetInputCharacteristic', () => 0n);
  set('GetOutputCharacteristic', () => 0n);
  set('CreateKernel', (_operator, _api, info) => invoke(api, 'CopyKernelInfo', info, copy));
  set('KernelDestroy', () => undefined);

  return (carrier) => {
    current = carrier;
    const options = calls.make('CreateSessionOptions');
    calls.do('SetIntraOpNumThreads', options, 1);
    const domain = calls.make('CreateCustomOpDomain', cString(carrier.domain));
    calls.do('CustomOpDomain_Add', domain, operator);
    calls.do('AddCustomOpDomain', options, domain);
    const bytes = Buffer.from(carrier.model, 'base64');
    const model = raw.allocate(bytes.length);
    raw.writeBytes(model, bytes);
    calls.make('CreateSessionFromArray', env, model, bytes.length, options);
    return raw.readPointer(copy);
  };
}
