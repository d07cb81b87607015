// Each broken kernel gives its rule, on its line, and each sound one nothing.
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs';
import { brief, build, markedLine, open, rounds, runtimes } from './support';

const sound = [];

/** The rule, the severity on the user's inputs and on guesses, and words of the message. */
const inC = {
  Sound: sound,
  LocksScratch: sound,
  SpinsForScratch: sound,
  UsesThread: sound,
  Jitters: sound,
  SeededDropout: sound,
  LoadsAligned: sound,
  AssertsAlignment: sound,
  RefusesUnaligned: sound,
  TakesRowsOfFive: sound,
  CachesByShape: sound,
  UsesDeafThread: sound,
  SamplesSome: sound,
  MayWorkInPlace: sound,
  FillsOwnBlocks: sound,
  CountsBytes: ['kernel-memory', 'error', 'info', 'has 15 bytes, and byte 15 was written'],
  DividesByWidth: ['plugin-crash', 'info', 'info', 'Opvet chose these sizes: float[3, 1]'],
  WritesPast: [
    'kernel-memory',
    'error',
    'warning',
    'writes past the end of output 0 (float[3, 5]), at element 15',
  ],
  WritesBefore: [
    'kernel-memory',
    'error',
    'warning',
    'writes before the start of output 0 (float[3, 5]), at element -1',
  ],
  CopiesTooMuch: ['kernel-memory', 'error', 'warning', 'writes past the end of output 0'],
  ReadsPast: [
    'kernel-memory',
    'error',
    'info',
    'reads past the end of input 0 (float[3, 5]), at element 15',
  ],
  ReadsBefore: ['kernel-memory', 'error', 'info', 'reads before the start of input 0'],
  ChangesInput: ['kernel-memory', 'error', 'warning', 'writes to element [2, 4] of input 0'],
  SkipsTail: [
    'kernel-output',
    'error',
    'warning',
    '1 of the 15 elements of output 0 (float[3, 5]) unwritten, starting at element [2, 4]',
  ],
  SkipsTailOfFive: ['kernel-output', 'warning', 'warning', 'Opvet chose these sizes: float[3, 37]'],
  SkipsNegatives: ['kernel-output', 'warning', 'warning', 'negated every second value'],
  ClampsInput: ['kernel-memory', 'warning', 'warning', 'writes to element [0, 0] of input 0'],
  AddsToOutput: ['kernel-output', 'error', 'warning', 'before it has written it'],
  MakesNothing: ['kernel-output', 'error', 'warning', 'without making output 0'],
  Accumulates: ['kernel-state', 'error', 'info', 'element [2, 4] of output 0'],
  CountsGlobally: ['kernel-state', 'error', 'info', 'each time it runs'],
  WarmsUp: ['kernel-state', 'error', 'info', 'each time it runs'],
  Alternates: ['kernel-state', 'error', 'info', 'each time it runs'],
  CachesFirstInput: ['kernel-state', 'error', 'info', 'after a run on other inputs'],
  KeepsPointer: ['kernel-state', 'error', 'info', 'of an earlier run'],
  Scrambles: ['kernel-state', 'info', 'info', 'no fault if it is random by design'],
  ClearsAfterwards: ['kernel-state', 'error', 'warning', 'second thread'],
  SharesScratch: ['kernel-state', 'error', 'warning', 'second thread'],
  DividesByCount: ['plugin-crash', 'info', 'info', 'Opvet chose these sizes: float[0, 5]'],
  UsesNull: ['plugin-crash', 'error', 'warning', 'on a null pointer'],
  Aborts: ['plugin-crash', 'error', 'info', 'SIGABRT'],
};

const withShapeInference = {
  Flattens: [
    'kernel-output',
    'error',
    'warning',
    'makes output 0 (float[15]), but its shape inference says [3, 5]',
  ],
  InfersBadly: ['plugin-crash', 'error', 'warning', 'while inferring its shapes'],
};

const inCxx = {
  Copies: sound,
  Doubles: sound,
  KeepsLarge: sound,
  DrawsBytes: sound,
  DrawsLabels: sound,
  SkipsOptional: sound,
  SumsInThreads: sound,
  KeepsPerThread: sound,
  ThrowsOnEmpty: sound,
  Shape: sound,
  TakesFirst: ['plugin-crash', 'info', 'info', 'Opvet chose these sizes: float[0, 5]'],
  NeverClears: [
    'kernel-state',
    'error',
    'info',
    'the number of elements of output 0 (float[15]) was 15, and then 30',
  ],
  ChecksTicket: ['kernel-state', 'error', 'warning', 'not my turn'],
  SharesList: ['kernel-state', 'error', 'warning', 'second thread'],
  LocksBuffer: sound,
  OverrunsVector: ['kernel-memory', 'error', 'info', 'has 60 bytes, and byte 60 was written'],
  FillsPast: ['kernel-memory', 'error', 'warning', 'writes past the end of output 0'],
  SkipsLast: ['kernel-output', 'error', 'warning', 'starting at element [2, 4]'],
  ReturnsEarly: ['kernel-output', 'warning', 'warning', 'Opvet chose these sizes: float[0, 5]'],
  SharesBuffer: ['kernel-state', 'error', 'warning', 'second thread'],
  Throws: ['plugin-crash', 'error', 'info', 'threw an exception while running'],
  ThrowsNumber: ['plugin-crash', 'error', 'info', 'threw an exception while running'],
};

// On arm64 a division by zero gives zero.
if (process.arch !== 'x64') inC.DividesByCount = inC.DividesByWidth = sound;

for (const { name, runtime, release, needs } of runtimes) {
  const libraries = [
    ['c-api.c', { ...inC, ...(release.api >= 17 && withShapeInference) }, []],
    [
      'cxx-api.cc',
      { ...inCxx, ...(release.api >= 17 && { UsesParallelFor: sound }) },
      ['-std=c++17'],
    ],
  ];
  describeWith(needs, `the kernel checks on ${name}`, () => {
    for (const [source, table, flags] of libraries) {
      test.for(name === '1.24' ? [false, true] : [false])(
        `${source}, guessed: %s`,
        { timeout: 120_000 * rounds },
        async (isGuessed) => {
          const { request, run } = await open(build(source, release, flags), { runtime });
          const names = Object.keys(table);
          const expected = names.map((each) => {
            const [rule, onOwn, onGuess] = table[each];
            const line = markedLine(source, `HERE ${each}`);
            return [each, rule ? [`${isGuessed ? onGuess : onOwn} ${rule} ${line}`] : []];
          });
          for (let round = 0; round < rounds; round++) {
            const results = await run(names.map((each) => request(each, { isGuessed })));
            const found = results.map((result, index) => [names[index], brief(result)]);
            expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
            for (const [index, { status, findings }] of results.entries()) {
              const [finding] = findings;
              if (!finding) expect(status).toBe('passed');
              if (!finding) continue;
              expect(finding.message).toContain(table[names[index]][3]);
              expect(finding.message).toContain(`To repeat it: opvet run --op ${names[index]}`);
              expect(finding.operator).toBe(`test::${names[index]}`);
              if (finding.severity !== 'info') expect(status).not.toBe('passed');
            }
          }
        },
      );
    }
  });
}
