import type { KernelEvidence, Sighting } from '../../data/kernel';
import type { Verdict } from '../rule';
import { aboutKernel } from '../verdicts/about-kernel';
import { explain } from './explain';

function doingOf({ event, stage }: KernelEvidence): string {
  if (event.kind === 'ending' && event.signal?.inShapeInference) return 'inferring its shapes';
  if (stage.check === 'time') return 'running again on the same inputs';
  return { create: 'being created', run: 'running', release: 'being destroyed' }[stage.doing];
}

/** The data of an empty tensor is a null pointer, and so is the shape of a scalar in a std::vector. */
const mayGiveNull = ({ inputs }: KernelEvidence) =>
  inputs.some((input) => input && (input.shape.length === 0 || input.shape.includes(0)));

/** It has already taken these very inputs and attributes. */
const followsGoodRun = ({ stage: { check, doing, resized, hasOtherValues } }: KernelEvidence) =>
  !resized &&
  !hasOtherValues &&
  (doing === 'release' || check === 'time' || (check !== 'run' && doing === 'create'));

/**
 * To throw is how many kernels refuse a wrong guess or size, and the run's reason tells of that. A
 * throw from inside the C++ library, as by `at`, is an accident: it has a second frame there.
 */
function isRefusal({ stage, ranOnLaterGuess }: KernelEvidence, { frames = [] }: Sighting): boolean {
  const inLibrary = frames.filter(({ module }) => /\/lib(stdc|c)\+\+[^/]*$/.test(module));
  return ranOnLaterGuess || (stage.resized !== undefined && inLibrary.length < 2);
}

export function inKernel(evidence: KernelEvidence): Verdict[] {
  const { event, stage, ranOnLaterGuess, cameOnlyAfterOthers } = evidence;
  const doing = doingOf(evidence);
  if (event.kind === 'exception' && !isRefusal(evidence, event))
    return [
      aboutKernel(evidence, {
        about: `exception:${stage.doing}`,
        predicate: `threw an exception while ${doing}, and the runtime caught it: ${event.text.trim().replace(/\.$/, '')}.`,
        advice:
          'If it means to refuse the inputs, return a status: an exception should not cross a C interface.',
        isBlameless: false,
        there: 'It throws',
      }),
    ];
  if (event.kind !== 'ending') return [];
  const { ending, signal, output } = event;
  // That one is a race.
  if (stage.check === 'race' && ending.by === 'signal') return [];
  const isNull = signal?.cause === 'null';
  const occasion = `${doing}${stage.check === 'race' ? ' on two threads at once' : ''}${isNull ? ', on a null pointer' : ''}`;
  const aftermath = cameOnlyAfterOthers
    ? ' It did not when it ran alone, so an operator that ran before it may have damaged the heap.'
    : '';
  const isCrash = ending.by === 'signal';
  return [
    aboutKernel(evidence, {
      about: `${isCrash ? ending.signal : ending.by}:${stage.doing}`,
      predicate: `${explain(ending, occasion, output) ?? ''}${aftermath}`,
      isBlameless:
        stage.check === 'race' ||
        (isCrash && (signal?.inShapeInference === true || followsGoodRun(evidence))) ||
        (isNull && !ranOnLaterGuess && !mayGiveNull(evidence)),
      isDoubtful: cameOnlyAfterOthers,
      there: isCrash ? 'It crashes' : 'It is stopped',
      output,
    }),
  ];
}
