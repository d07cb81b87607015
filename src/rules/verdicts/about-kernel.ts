// What verdicts on a kernel share: how far made-up inputs are to blame, and how tensors are named.
import type { Severity } from '../../data/finding';
import type { Circumstances, KernelEvidence, TensorLayout, TensorPlace } from '../../data/kernel';
import { describeTensor, formatShape } from '../../tensors/format';
import { positionOf } from '../../tensors/elements';
import type { Verdict } from '../rule';
import { list, relatedTo } from './about-run';

export const isMadeUp = ({ isGuessed, stage }: Circumstances) =>
  isGuessed || stage.resized !== undefined || stage.hasOtherValues === true;

export function layoutOf(
  evidence: KernelEvidence,
  { role, index }: TensorPlace,
): TensorLayout | undefined {
  return role === 'input' ? evidence.inputs[index] : evidence.outputs[index]?.layout;
}

/** Such as "output 0 (float[2, 3])". They count from 0, as the kernel's own code does. */
export function tensorName(evidence: KernelEvidence, place: TensorPlace): string {
  const { role, index } = place;
  const named = role === 'input' ? evidence.inputs[index] : evidence.outputs[index];
  const layout = layoutOf(evidence, place);
  const name = evidence.isModel && named?.name ? JSON.stringify(named.name) : index;
  return `${role} ${name}${layout ? ` (${describeTensor(layout)})` : ''}`;
}

export const outputName = (evidence: KernelEvidence, index: number) =>
  tensorName(evidence, { role: 'output', index });

/** Such as "element 5", or "element [1, 2]". */
export function elementName(evidence: KernelEvidence, place: TensorPlace, element: number): string {
  const shape = layoutOf(evidence, place)?.shape ?? [];
  return `element ${shape.length > 1 ? formatShape(positionOf(shape, element)) : element}`;
}

/** The sentences that end each message: where the inputs came from, and how to see it again. */
export function closingOf(circumstances: Circumstances, severity: Severity, advice = ''): string {
  const { stage, inputs, isGuessed, command } = circumstances;
  const tensors = list(inputs.flatMap((input) => (input ? describeTensor(input) : [])));
  let origin = '';
  if (stage.resized) origin = `Opvet chose these sizes: ${tensors}.`;
  else if (stage.hasNegatives)
    origin = `Opvet negated every second value of the input, ${tensors}.`;
  else if (isGuessed)
    origin = tensors ? `Opvet made up the inputs: ${tensors}.` : 'Opvet made up this run.';
  else if (stage.hasOtherValues) origin = 'Opvet had changed the values of the inputs.';
  const isHint = severity === 'info' && isMadeUp(circumstances);
  const offer =
    stage.resized || stage.hasNegatives
      ? 'If they are valid, write a case with them. If not, return an error for them.'
      : 'They may be to blame, so write a case with real ones.';
  return [origin, isHint ? offer : advice, `To repeat it: ${command}`].filter(Boolean).join(' ');
}

export interface KernelFault {
  about: string;
  /** Follows the operator's name. Whole sentences may come after the first. */
  predicate: string;
  advice?: string;
  /** Whether no made-up input can excuse it. */
  isBlameless: boolean;
  /** Whether it may be no fault even on the user's inputs. */
  isDoubtful?: boolean;
  /** What happens at the finding's line, such as "The kernel writes it". */
  there: string;
  output?: string;
}

export function aboutKernel(evidence: KernelEvidence, fault: KernelFault): Verdict {
  const { subject, isModel, site, library } = evidence;
  const { about, predicate, advice, isBlameless, isDoubtful, there, output } = fault;
  const onGuess = isBlameless ? 'warning' : 'info';
  const severity = isDoubtful ? 'info' : isMadeUp(evidence) ? onGuess : 'error';
  const location = site.places[0]?.location ?? { path: library };
  return {
    about: `${subject}:${about}`,
    severity,
    message: `${isModel ? `An operator in ${subject}` : subject} ${predicate} ${closingOf(evidence, severity, advice)}`,
    location,
    related: relatedTo([there, site]).filter(
      (place) => place.location !== location || !location.line,
    ),
    ...(!isModel && { operator: subject }),
    ...(output && { output }),
  };
}
