import type { KernelEvidence } from '../data/kernel';
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import { elementType } from '../tensors/element-types';
import { bytesPerElement } from '../tensors/elements';
import type { Rule, Verdict } from './rule';
import { aboutKernel, elementName, layoutOf, tensorName } from './verdicts/about-kernel';

/** Integers beside other inputs may be indices, and a made-up index may point anywhere. */
const mayHoldIndices = ({ inputs }: KernelEvidence) =>
  inputs.filter(Boolean).length > 1 &&
  inputs.some((input) => input && ['signed', 'unsigned'].includes(elementType(input.type).kind));

function inKernel(evidence: KernelEvidence): Verdict[] {
  const { event } = evidence;
  if (event.kind === 'overrun')
    return [
      aboutKernel(evidence, {
        about: 'overrun',
        predicate: `writes past the end of a block that it allocates here. The block has ${withCommas(event.size)} bytes, and byte ${withCommas(event.offset)} was written.`,
        advice: 'Check the size and the indices. A build with -fsanitize=address shows the write.',
        isBlameless: false,
        there: 'The block is allocated',
      }),
    ];
  if (event.kind !== 'touch' || event.isStale) return [];
  const { tensor, offset, isWrite } = event;
  const layout = layoutOf(evidence, tensor);
  const element = Math.floor(offset / (bytesPerElement(layout?.type ?? 'uint8') || 1));
  const count = elementCount(layout?.shape ?? []);
  const name = tensorName(evidence, tensor);
  const subject = `${tensor.role}-${tensor.index}`;

  if (element >= 0 && element < count)
    return [
      aboutKernel(evidence, {
        about: `changes:${subject}`,
        predicate: `writes to ${elementName(evidence, tensor, element)} of ${name}. Other nodes, and the caller, may still need that input.`,
        advice: 'Write only to outputs, or to a copy.',
        isBlameless: true,
        there: 'The input is written',
      }),
    ];

  const side = element < 0 ? 'before the start' : 'past the end';
  const range = count === 0 ? 'it has no elements' : `the last one is ${count - 1}`;
  return [
    aboutKernel(evidence, {
      about: `outside:${subject}`,
      predicate: `${isWrite ? 'writes' : 'reads'} ${side} of ${name}, at element ${element}${element < 0 ? '' : `, where ${range}`}.`,
      advice: "Check the index against the tensor's size.",
      isBlameless: isWrite && (tensor.role === 'input' || !mayHoldIndices(evidence)),
      there: `It is ${isWrite ? 'written' : 'read'}`,
    }),
  ];
}

export const kernelMemory: Rule = {
  id: 'kernel-memory',
  summary: 'A kernel reads or writes outside its memory, or writes to an input.',
  kernel: inKernel,
};
