// Damage to saved traces and settings. The list of libraries is in editor/remembered.test.ts.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { loadSettingsOf, resolveConfiguration } from '../../src/engine';
import { readLayer } from '../../src/engine/configuration';
import { orderAxis, sectionsOf, timeAxis } from '../../src/editor/timeline/layout';
import { expandLibraryPatterns, libraryFiles } from '../../src/engine/files/discovery';
import { parseTrace, readTrace } from '../../src/engine/observe/trace-file';
import { InputError } from '../../src/data/input-error';
import { scratchFolder } from '../support/scratch';

const seeded = { seed: 7, numRuns: 300 };
const saved = readFileSync(new URL('../lifecycle/version-1.opvet-trace', import.meta.url), 'utf8');

/** Every place within plain data, as its holder and its key. */
const placesIn = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(value && typeof value === 'object' ? placesIn(value) : []),
  ]);

function opensOrIsRefused(text) {
  let trace;
  try {
    trace = parseTrace(text, 'run.opvet-trace');
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain('run.opvet-trace');
    return;
  }
  const { duration } = trace.timeline;
  for (const axis of [timeAxis(duration), orderAxis(sectionsOf(trace), duration)])
    expect(axis.ticks(10).length).toBeLessThanOrEqual(10);
}

test('a trace that is cut anywhere is refused', () => {
  fc.assert(
    fc.property(fc.nat(saved.trimEnd().length - 1), (length) => {
      expect(() => parseTrace(saved.slice(0, length), 'run')).toThrow('run is not a whole');
    }),
    seeded,
  );
});

test('a trace with any value replaced or missing opens, or is refused by name', () => {
  const value = fc.oneof(fc.jsonValue(), fc.double(), fc.constant(undefined));
  fc.assert(
    fc.property(fc.nat(placesIn(JSON.parse(saved)).length - 1), value, (place, damage) => {
      const trace = JSON.parse(saved);
      const [holder, key] = placesIn(trace)[place];
      holder[key] = damage;
      opensOrIsRefused(JSON.stringify(trace));
    }),
    seeded,
  );
});

test('a trace with more moments than can be drawn is refused', () => {
  const trace = JSON.parse(saved);
  trace.timeline.bars[0].counts = Array(100_000).fill({ time: 1, count: 1 });
  expect(() => parseTrace(JSON.stringify(trace), 'run')).toThrow('timeline.bars.0.counts');
});

test('a pipe that is named like a trace is refused without waiting on it', async () => {
  const pipe = path.join(scratchFolder(), 'run.opvet-trace');
  execFileSync('mkfifo', [pipe]);
  await expect(readTrace(pipe)).rejects.toThrow('not a regular file');
});

const folder = { name: 'project', path: scratchFolder({ 'build/libops.so': '' }) };
const library = path.join(folder.path, 'build/libops.so');

function configurationWith(settings, complaints = []) {
  const complain = (key) => complaints.push(key);
  return resolveConfiguration(
    readLayer({ folder, folders: [folder], get: (key) => settings[key], complain }),
  );
}

test('no value of any setting keeps the others from being read, or a search from ending', async () => {
  const keys = [manifest.contributes.configuration]
    .flat()
    .flatMap(({ properties }) => Object.keys(properties).map((key) => key.slice('opvet.'.length)));
  // No pattern starts at the root or leaves the folder, since a search of the disk takes long.
  const pattern = fc
    .array(
      fc.constantFrom(...'*?[]{}()!+@,|\\\0a', '**', 'a/', '${env:NONE}', '${workspaceFolder:x}'),
    )
    .map((parts) => `./${parts.join('')}`);
  const value = fc.oneof(
    fc.jsonValue().filter((each) => !/"[~/]|\.\./.test(JSON.stringify(each))),
    fc.array(pattern),
    fc.dictionary(pattern, pattern),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...keys), value, async (key, damage) => {
      const complaints = [];
      const configuration = configurationWith({ timeoutSeconds: 7, [key]: damage }, complaints);
      const { timeoutSeconds } = loadSettingsOf(configuration, [library]);
      await libraryFiles(folder.path, { exclude: configuration.exclude });
      for (const { base, pattern: each } of configuration.libraries)
        await expandLibraryPatterns([each], base);
      expect(complaints.filter((each) => each !== key)).toEqual([]);
      if (key !== 'timeoutSeconds') expect(timeoutSeconds).toBe(7);
    }),
    { ...seeded, numRuns: 1000 },
  );
});

test.each([
  ['./', []],
  ['!keep', ['exclude']],
])('the exclusion %s does not hide every library', async (glob, expected) => {
  const complaints = [];
  const { exclude } = configurationWith({ exclude: [glob] }, complaints);
  expect([await libraryFiles(folder.path, { exclude }), complaints]).toEqual([[library], expected]);
});
