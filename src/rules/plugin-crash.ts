import { isLeftByCrash } from '../data/incident';
import type { Incident } from '../data/incident';
import type { KernelEvidence, Sighting } from '../data/kernel';
import type { Ending } from '../data/library-evidence';
import { limits } from '../data/probe';
import type { Rule, RunEvidence, Verdict } from './rule';
import { aboutKernel } from './verdicts/about-kernel';
import { aboutLoad, fairLoad } from './verdicts/about-library';
import { aboutRun, at } from './verdicts/about-run';
import { loaderComplaint } from './verdicts/loader-text';

/** What the C++ runtime prints when nothing catches an exception. */
const uncaught = /terminate called after throwing an instance of '(.+)'(?:\s+what\(\):\s+(.*))?/;

function explain(ending: Ending, doing: string, output = ''): string | undefined {
  switch (ending.by) {
    case 'finishing':
      return undefined;
    case 'signal': {
      const [, type, what] = uncaught.exec(output) ?? [];
      return type
        ? `threw ${type}${what ? ` ("${what}")` : ''} while ${doing}, which aborts the process (${ending.signal}). Catch it and return an error: an exception must not cross a C interface.`
        : `crashed with ${ending.signal} while ${doing}. It would crash its host at the same step.`;
    }
    case 'exit':
      return `ended the process with exit status ${ending.code} while ${doing}. Return an error instead, so that the host can go on.`;
    case 'deadline':
      return `was still ${doing} after ${ending.seconds} s, and was stopped. If it is only slow, raise the timeout.`;
    case 'flood':
      return ending.of === 'output'
        ? `printed more than ${limits.outputBytes / 2 ** 20} MiB while ${doing}, and was stopped.`
        : `gave a listing of more than ${limits.journalBytes / 2 ** 20} MiB while ${doing}, and was stopped.`;
  }
}

const mayCauseCrash = (incident: Incident) =>
  incident.kind !== 'crash' && incident.kind !== 'still-mapped' && !isLeftByCrash(incident);

function inRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind !== 'crash' || incident.unloaded) return [];
  const { signal, site } = incident.crash;
  const lead = others.some(mayCauseCrash)
    ? 'One of the other findings may be the cause.'
    : 'No unload or Env fault explains it; try a debugger.';
  return [
    aboutRun(evidence, 'error', `The process crashed with ${signal}${at(site)}. ${lead}`, []),
  ];
}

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

function inKernel(evidence: KernelEvidence): Verdict[] {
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

export const pluginCrash: Rule = {
  id: 'plugin-crash',
  summary: 'The library crashes, hangs or ends the process.',
  run: inRun,
  kernel: inKernel,
  library(evidence) {
    const complaint = loaderComplaint(evidence);
    if (complaint?.about === 'constructors')
      return [
        aboutLoad(
          evidence,
          'constructors',
          `crashed or failed in DllMain or its load-time constructors: ${complaint.text}.`,
        ),
      ];
    const load = complaint ? undefined : fairLoad(evidence);
    const doing = `${load?.step.doing ?? ''}${load?.again ? ', in a second registration' : ''}${at(load?.crashedAt, ', at')}`;
    const predicate = load && explain(load.ending, doing, evidence.library.output);
    if (!predicate) return [];
    const about = `${load.ending.by}:${load.step.doing}${load.again ? ':again' : ''}`;
    const verdict = aboutLoad(evidence, about, predicate);
    return [{ ...verdict, location: load.crashedAt?.places[0]?.location ?? verdict.location }];
  },
};
