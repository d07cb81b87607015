// What the user is shown of one request.
import { firstSentence } from '../../../data/finding';
import type { Finding } from '../../../data/finding';
import type { RunOutput, RunRequest, RunResult } from '../../../data/run';
import { tailOf } from '../../probe/output-tail';
import type { Account } from './account';
import { nameOf } from './evidence';
import { guessesOf } from './orders';
import type { Excuse } from './orders';
import { readBytes, readStored } from './tensor-files';

export function skipped(library: string, request: RunRequest, excuse: Excuse): RunResult {
  const { inputs } = request;
  return {
    library,
    operator: nameOf(request),
    status: 'skipped',
    ...excuse,
    inputs,
    outputs: [],
    findings: [],
  };
}

function outputsOf({ subject }: RunRequest, { ran, happenings }: Account): RunOutput[] {
  return (ran?.outputs ?? []).map(({ name, layout, file }, index) => {
    const [maskFile] = happenings.flatMap(({ event }) =>
      event.kind === 'unwritten' && event.output === index ? (event.maskFile ?? []) : [],
    );
    return {
      name: 'model' in subject ? name : `output ${index}`,
      ...(layout && file && { tensor: readStored({ ...layout, file }) }),
      ...(maskFile && { unwritten: readBytes(maskFile) }),
    };
  });
}

const sentence = (text: string) => text.trim().replace(/\s+/g, ' ').replace(/\.?$/, '.');

function verdictOf(
  request: RunRequest,
  account: Account,
  findings: Finding[],
): Pick<RunResult, 'status' | 'reason'> {
  const { ran, refusals, endings } = account;
  const [worst] = findings;
  const isFaulty = worst !== undefined && worst.severity !== 'info';
  // An end on another guess, size or values is told by its finding alone.
  const fatal = endings.find(
    ({ stage }) => !ran || (stage.guess === ran.guess && !stage.resized && !stage.hasOtherValues),
  );
  if (fatal) {
    const status = fatal.ending.by === 'deadline' ? 'timed-out' : 'crashed';
    const told = findings.find(({ rule }) => rule === 'plugin-crash') ?? worst;
    return { status, reason: told && firstSentence(told) };
  }
  const [refusal] = refusals;
  if (!ran) {
    const text = sentence(refusal?.text ?? 'It gave no reason');
    const isAtCreation = refusal?.stage.doing === 'create';
    const inputs = request.isGuessed ? 'what Opvet made up' : 'these inputs';
    const given = isAtCreation && 'model' in request.subject ? 'the model' : inputs;
    const what = isAtCreation ? 'No session could be made for' : 'It refused';
    return {
      status: request.isGuessed && !isFaulty ? 'skipped' : 'failed',
      reason: `${what} ${given}: ${text}`,
    };
  }
  if (isFaulty) return { status: 'failed', reason: firstSentence(worst) };
  const [thrown] = account.happenings.flatMap(({ event, stage }) =>
    event.kind === 'exception'
      ? `It refused ${stage.resized ? 'an awkward size' : 'an earlier guess'} with an exception: ${sentence(event.text)}`
      : [],
  );
  return {
    status: 'passed',
    reason: [...account.gaps, thrown ?? ''].join(' ').trim() || undefined,
  };
}

export function resultOf(
  library: string,
  request: RunRequest,
  account: Account,
  findings: Finding[],
): RunResult {
  const { ran, happenings, reports } = account;
  const printed = tailOf(account.printed);
  return {
    library,
    operator: nameOf(request),
    ...verdictOf(request, account, findings),
    microseconds: ran?.microseconds && Number(ran.microseconds.toPrecision(4)),
    inputs: guessesOf(request)[ran?.guess ?? 0] ?? request.inputs,
    isSuspect: [...happenings, ...reports].some(
      ({ stage }) => stage.guess === ran?.guess && !stage.resized && !stage.hasNegatives,
    ),
    outputs: outputsOf(request, account),
    ...(printed && { printed }),
    findings,
  };
}
