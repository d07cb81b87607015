// A run as the result's page shows it, as plain data.
import path from 'node:path';
import type { Finding } from '../../data/finding';
import { withCommas } from '../../data/numbers';
import type { RunOutput, RunResult } from '../../data/run';
import { elementCount } from '../../data/tensor';
import type { Tensor } from '../../data/tensor';
import { plainLines } from '../../report/plain';
import { durationText } from '../../report/run-text';
import { describeTensor } from '../../tensors/format';
import { bytesOf } from './case-results';
import { whyNotAccepted } from './expected-outputs';
import type { FindingView, ResultView, TensorView } from './protocol';

/** The page gets a copy, which in a remote window crosses the network. */
const mostMegabytes = 64;

const countOnes = (mask: Uint8Array | undefined, unless?: Uint8Array) =>
  mask?.reduce((count, bit, index) => (bit && !unless?.[index] ? count + 1 : count), 0) ?? 0;

/** VS Code sends a Buffer as JSON, and of any other view all the memory behind it. */
function ownBytes(bytes: Uint8Array): Uint8Array {
  const isWhole = bytes.constructor === Uint8Array && bytes.length === bytes.buffer.byteLength;
  return isWhole ? bytes : new Uint8Array(bytes);
}

const sendable = (tensor: Tensor): Tensor =>
  Array.isArray(tensor.data) ? tensor : { ...tensor, data: ownBytes(tensor.data) };

function plainView(title: string, tensor: Tensor): TensorView {
  const view = { title, summary: describeTensor(tensor) };
  if (elementCount(tensor.shape) === 0) return { ...view, note: 'It has no elements.' };
  if (bytesOf(tensor) > mostMegabytes * 2 ** 20)
    return { ...view, note: `It is over ${mostMegabytes} MB, which is too large to show.` };
  return { ...view, tensor: sendable(tensor) };
}

function outputViews(output: RunOutput, index: number): TensorView[] {
  const { tensor, expected, difference } = output;
  const title = `Output ${index}`;
  const apart = () => (expected ? [plainView(`Expected output ${index}`, expected)] : []);
  if (!tensor)
    return [{ title, summary: '', note: 'It was not made, or is no tensor.' }, ...apart()];

  const isComparable = !difference || difference.in === 'values';
  const { wrong, worst } = difference?.in === 'values' ? difference : {};
  const unwritten = output.unwritten?.includes(1) ? output.unwritten : undefined;
  const [wrongCount, unwrittenCount] = [countOnes(wrong, unwritten), countOnes(unwritten)];
  const view = plainView(title, tensor);
  const summary = [
    view.summary,
    unwrittenCount > 0 && `${withCommas(unwrittenCount)} unwritten`,
    wrongCount > 0 && `${withCommas(wrongCount)} wrong`,
    !isComparable && `not the expected ${difference.in}`,
    !unwritten && !difference && (expected ? 'as expected' : 'not compared'),
  ];
  const marks = view.tensor && {
    expected: isComparable && expected ? sendable(expected) : undefined,
    wrong: wrong && ownBytes(wrong),
    unwritten: unwritten && ownBytes(unwritten),
    start: unwritten?.indexOf(1) ?? worst,
  };
  return [
    { ...view, ...marks, summary: summary.filter(Boolean).join(' · ') },
    ...(isComparable ? [] : apart()),
  ];
}

function findingView({ rule, severity, message: whole, location, output }: Finding): FindingView {
  const [, message = whole, command] = /^(.*) To repeat it: (.*)$/s.exec(whole) ?? [];
  const place = location.line ? `${path.basename(location.path)}:${location.line}` : undefined;
  return {
    rule,
    severity,
    message,
    command,
    place,
    output: output ? plainLines(output) : undefined,
  };
}

/** `findings` are the run's, as the user wants to see them. */
export function resultView(
  id: string,
  result: RunResult,
  findings: Finding[],
  libraryName: string,
): ResultView {
  const { operator, status, reason, microseconds, inputs, outputs } = result;
  const isTold = status !== 'passed' && findings.some(({ severity }) => severity !== 'info');
  return {
    id,
    name: result.case ?? operator,
    status,
    facts: [
      operator,
      libraryName,
      ...(microseconds === undefined ? [] : [`${durationText(microseconds)} a run`]),
    ],
    reason: isTold ? undefined : reason,
    findings: findings.map(findingView),
    tensors: [
      ...outputs.flatMap(outputViews),
      ...inputs.map((tensor, index) =>
        tensor
          ? plainView(`Input ${index}`, tensor)
          : { title: `Input ${index}`, summary: '', note: 'It is left out.' },
      ),
    ],
    cannotAccept: whyNotAccepted(result),
  };
}
