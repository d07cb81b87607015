// Puts what happened in a request before the rules.
import path from 'node:path';
import type { Finding } from '../../../data/finding';
import type { Site } from '../../../data/incident';
import type { KernelEvidence, Stage } from '../../../data/kernel';
import { qualifiedName } from '../../../data/operator';
import type { RunRequest } from '../../../data/run';
import { shellWord } from '../../../data/shell-words';
import { elementCount } from '../../../data/tensor';
import type { Tensor } from '../../../data/tensor';
import { judgeKernel } from '../../../rules/judge-kernel';
import { argumentOf } from '../../../tensors/spec';
import { isForeign, lookUpPlaces } from '../../observe/places';
import type { Account, Happening } from './account';
import { guessesOf } from './orders';

/** A longer one is given by its shape, with other values. */
const mostWrittenOut = 32;

export const nameOf = ({ subject }: RunRequest) =>
  'model' in subject ? path.basename(subject.model) : qualifiedName(subject.operator);

function inputText(tensor: Tensor | undefined): string {
  if (!tensor) return 'null';
  if (elementCount(tensor.shape) <= mostWrittenOut) return argumentOf(tensor);
  return `${tensor.type}:${tensor.shape.join('x')}${tensor.shape.length === 1 ? 'x' : ''}`;
}

/** The checks make the other sizes and values again, from the same inputs. */
function commandOf(request: RunRequest, guess: number): string {
  const { command, inputs = [] } = request.repeat;
  const texts = guess === 0 ? inputs : (guessesOf(request)[guess] ?? []).map(inputText);
  return [command, ...texts.map((text) => `--input ${shellWord(text)}`)].join(' ');
}

function circumstances(library: string, request: RunRequest, { ran }: Account, stage: Stage) {
  const { subject } = request;
  const inputs = (guessesOf(request)[stage.guess] ?? []).map(
    (input, index) =>
      input && {
        type: input.type,
        shape: stage.resized?.shapes[index] ?? input.shape,
        name: 'model' in subject ? subject.inputNames[index] : undefined,
      },
  );
  return {
    library,
    subject: nameOf(request),
    isModel: 'model' in subject,
    stage,
    inputs,
    isGuessed: request.isGuessed,
    ranOnLaterGuess: ran !== undefined && ran.guess > stage.guess,
    command: commandOf(request, stage.guess),
  };
}

const framesOf = ({ event }: Happening) =>
  (event.kind === 'ending' ? event.signal?.frames : event.frames) ?? [];

/** A model's built-in operators are not the user's to mend. */
function isRuntimesOwn(happening: Happening, request: RunRequest): boolean {
  const frames = framesOf(happening);
  const isTouchInModel = 'model' in request.subject && happening.event.kind === 'touch';
  return isTouchInModel && frames.length > 0 && frames.every(({ module }) => isForeign(module));
}

/** The findings of each request. The lines of all are looked up together, since that starts a program. */
export async function findingsOf(
  library: string,
  runs: [RunRequest, Account][],
): Promise<Finding[][]> {
  const evidence = runs.map(([request, account]) =>
    account.happenings
      .filter((happening) => !isRuntimesOwn(happening, request))
      .map((happening): KernelEvidence => {
        const site: Site = { frames: framesOf(happening), places: [] };
        return { ...happening, ...circumstances(library, request, account, happening.stage), site };
      }),
  );
  await lookUpPlaces(evidence.flat().map(({ site }) => site));
  return runs.map(([request, account], index) => {
    const reports = account.reports.map(({ stage, report }) => ({
      report,
      ...circumstances(library, request, account, stage),
    }));
    return judgeKernel(evidence[index] ?? [], reports);
  });
}
