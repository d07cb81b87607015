// Where an operator's own functions lie.
import type { CodeReference } from '../../data/code';
import { liteOperatorLayout as lite } from '../../runtimes/onnxruntime/abi';
import type { OrtOperator } from '../../runtimes/onnxruntime/operator';
import { pointerSize } from '../memory';
import type { Pointer } from '../native';
import { codeAt } from '../system/code-at';
import { peek } from '../system/peek';
import { field } from './operator';

/**
 * Lite operators of one signature share the kernel from the runtime's header, which calls a function
 * that each operator keeps. Nothing marks an operator as lite but its name and input types, in their places.
 */
function liteFunctions(address: Pointer, { name, inputs, details }: OrtOperator): Pointer[] {
  const object = peek(address, lite.nameAt.most + lite.size);
  const text = Buffer.from(name);
  for (let nameAt = lite.nameAt.least; nameAt <= lite.nameAt.most; nameAt += pointerSize) {
    const word = (offset: number) => object.readBigUInt64LE(nameAt + offset);
    const typeBytes = word(lite.inputTypes.end) - word(lite.inputTypes.begin);
    if (
      word(lite.nameLength) === BigInt(text.length) &&
      typeBytes === BigInt(inputs.length * Int32Array.BYTES_PER_ELEMENT) &&
      peek(word(0), text.length).equals(text)
    )
      return lite.functions(details.apiVersion).map(word);
  }
  return [];
}

export function operatorCode(address: Pointer, operator: OrtOperator): CodeReference[] {
  return codeAt(
    ...liteFunctions(address, operator),
    field(address, 'KernelComputeV2') || field(address, 'KernelCompute'),
    field(address, 'CreateKernelV2') || field(address, 'CreateKernel'),
    field(address, 'GetName'),
  );
}
