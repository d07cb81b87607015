// Why PyTorch refused a registration. It throws from a static constructor, which ends any process.
import path from 'node:path';
import type { LibraryFault, Location } from '../../../data/finding';
import type { LibraryEvidence } from '../../../data/library-evidence';
import { describeBlock, sightingsOf } from '../evidence';
import type { Block } from '../evidence';
import { otherBuild } from './fit';

export const placeText = ({ path: file, line }: Location) => `${path.basename(file)}:${line ?? 0}`;

const longestQuote = 400;

/** On one line, without the call stack, the block and the plea for a bug report that PyTorch adds. */
function gistOf(thrown: string): string {
  const text = thrown
    .replace(/\s*Exception raised from [^]*/, '')
    .replace(/^[^]*INTERNAL ASSERT FAILED at .*please report a bug to PyTorch\. +(?=\S)/, '')
    .replace(/\(Error occurred while processing .*/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return text.length > longestQuote ? `${text.slice(0, longestQuote)}…` : text;
}

const field = (thrown: string, name: string) =>
  new RegExp(`^\\s*${name}: (.*)`, 'm').exec(thrown)?.[1]?.trim() ?? '';

type Cause = [about: string, said: string];

const schemaAdvice: [reason: RegExp, advice: string][] = [
  [/unknown type/i, "A schema has Python's type names, such as int, float and str"],
  [/expected (arrow|->)/, 'End it with what it returns, as in -> Tensor or -> ()'],
  [/custom class/, 'Call class_ before the def that uses the class'],
];

function unparsed(thrown: string): Cause {
  // The reason has a line of its own. The schema follows, with a line that marks the token, if there is one.
  const [first = '', ...lines] = thrown.trim().split('\n');
  const marker = lines.findIndex((line) => line.includes('<--- HERE'));
  const [marked = '', arrow = ''] = marker > 0 ? lines.slice(marker - 1) : [];
  const token = marked.slice(arrow.indexOf('~'), arrow.lastIndexOf('~') + 1);
  const schema = gistOf(lines.filter((_, index) => index !== marker).join(' '));
  const reason = gistOf(first).replace(/( here)?[:.]*$/, '');
  const advice = schemaAdvice.find(([pattern]) => pattern.test(reason))?.[1];
  return [
    `syntax:${schema}`,
    `has a schema that does not parse${token ? ` at "${token}"` : ''}: ${schema}. PyTorch says: ${reason}${advice ? `. ${advice}` : ''}`,
  ];
}

function causeOf(thrown: string): Cause {
  if (/<--- HERE|^\s*expected .* but found 'eof' here:/.test(thrown)) return unparsed(thrown);
  const operator = field(thrown, 'operator').replace(/\(.*/, '');
  if (thrown.includes('Inferred operator schema'))
    return [
      `kernel:${operator}`,
      `has a kernel that does not fit the schema of ${operator}. The schema is ${field(thrown, 'expected schema')}, and the C++ function is ${field(thrown, 'inferred schema')}. ${field(thrown, 'reason').replace(/\.$/, '')}. Make them agree: int is int64_t in C++, and float is double`,
    ];
  if (thrown.includes('Mismatch in kernel C++ signatures'))
    return [
      `signatures:${operator}`,
      `has two kernels of ${operator} with different C++ types: ${field(thrown, 'kernel 1')} and ${field(thrown, 'kernel 2')}. Give them the very same parameters, references included`,
    ];
  const twice = /Tried to register an operator \((.*?)\(/.exec(thrown)?.[1];
  if (twice)
    return [
      `twice:${twice}`,
      `defines ${twice} a second time. Give one of them an overload name, as in ${twice}.other`,
    ];
  if (thrown.includes('Only a single TORCH_LIBRARY'))
    return [
      'namespace',
      'defines a namespace that is defined already. Use TORCH_LIBRARY_FRAGMENT to add to it',
    ];
  return ['refused', `is refused. PyTorch says: ${gistOf(thrown).replace(/\.$/, '')}`];
}

const effect = 'That ends any process that loads it.';

/** The stable ABI gives no message for this, and crashes. */
function secondDefinition(blocks: Block[]): LibraryFault | undefined {
  const definitions = blocks.filter(({ kind }) => kind === 'def');
  const firstOf = ({ namespace }: Block) =>
    definitions.find((each) => each.namespace === namespace);
  const second = definitions.find((each) => firstOf(each) !== each);
  const first = second && firstOf(second);
  if (!first) return undefined;
  return {
    about: `namespace:${second.namespace}`,
    severity: 'error',
    predicate: `defines the namespace ${second.namespace} twice, at ${placeText(first.place)} and at ${placeText(second.place)}. ${effect} Make all but one of them TORCH_LIBRARY_FRAGMENT.`,
    location: second.place,
    related: [{ message: 'It is first defined here', location: first.place }],
    explainsEnding: true,
  };
}

export function refusals(evidence: LibraryEvidence): LibraryFault[] {
  const { blocks, thrown } = sightingsOf(evidence);
  const repeated = secondDefinition(blocks);
  if (repeated) return [repeated];
  // In the wrong release a sound registration is refused too.
  if (thrown === undefined || otherBuild(evidence).length > 0) return [];
  // RegisterOperators has no block, so the last one has ended by then.
  const isLegacy =
    /^\s*(frame #\d+: c10::RegisterOperators::|.*registered by RegisterOperators)/m.test(thrown);
  const block = isLegacy ? undefined : blocks.at(-1);
  const [about, said] = causeOf(thrown);
  if (about === 'refused' && !/Exception raised from|registered at/.test(thrown))
    return [
      {
        about: 'threw',
        severity: 'error',
        predicate: `throws as it loads: ${gistOf(thrown).replace(/\.$/, '')}. ${effect}`,
      },
    ];
  const where = block
    ? ` That is in ${describeBlock(block)} at ${placeText(block.place)}, and it ends any process that loads the library.`
    : ` ${effect}`;
  return [{ about, severity: 'error', predicate: `${said}.${where}`, location: block?.place }];
}
