import type { KernelEvidence } from '../data/kernel';
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import type { Rule } from './rule';
import { aboutKernel, elementName, outputName } from './verdicts/about-kernel';
import type { KernelFault } from './verdicts/about-kernel';

function faultOf(evidence: KernelEvidence): Omit<KernelFault, 'about' | 'isBlameless'> | undefined {
  const { event } = evidence;
  if (!('output' in event) || typeof event.output !== 'number') return undefined;
  const index = event.output;
  const name = outputName(evidence, index);
  const element =
    'element' in event ? elementName(evidence, { role: 'output', index }, event.element) : '';
  switch (event.kind) {
    case 'unmade':
      return {
        predicate: `returns success without making ${name}. Whatever uses that output then fails.${event.mayBeOptional ? ' That is no fault if the output is optional.' : ''}`,
        isDoubtful: event.mayBeOptional,
        advice: 'Call GetOutput for every output, also for an empty one.',
        there: 'The kernel is',
      };
    case 'misshapen':
      return {
        predicate: `makes ${name}, but its shape inference says [${event.inferred.map((size) => (size < 0 ? '?' : size)).join(', ')}]. The runtime plans memory and later nodes by the inferred shape.`,
        advice: 'Make the two agree.',
        there: 'The output is made',
      };
    case 'unwritten': {
      const total = elementCount(evidence.outputs[index]?.layout?.shape ?? []);
      return {
        predicate: `leaves ${withCommas(event.count)} of the ${withCommas(total)} elements of ${name} unwritten, starting at ${element}. They hold whatever was in that memory.`,
        advice: 'Write every element: an output does not start as zeros.',
        there: 'The output is written',
      };
    }
    case 'reads-output':
      return {
        predicate: `uses ${element} of ${name} before it has written it. The result depends on what was in that memory.`,
        advice: 'Set it first: an output does not start as zeros.',
        there: 'The element is written',
      };
    default:
      return undefined;
  }
}

export const kernelOutput: Rule = {
  id: 'kernel-output',
  summary: 'An output is not made, is partly unwritten, or contradicts shape inference.',
  kernel(evidence) {
    const { event } = evidence;
    const fault = faultOf(evidence);
    if (!fault || !('output' in event)) return [];
    return [
      aboutKernel(evidence, {
        ...fault,
        about: `${event.kind}:output-${event.output}`,
        isBlameless: true,
      }),
    ];
  },
};
