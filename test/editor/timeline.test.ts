import fc from 'fast-check';
import { expect, test } from 'vitest';
import { orderAxis, sectionsOf, timeAxis } from '../../src/editor/timeline/layout';
import { placeIn } from '../../src/editor/timeline/protocol';
import { crowdedTrace, traceWith } from './support/traces';

const bar = (id, kind, rest) => ({ id, kind, label: kind, process: 1, start: 1, ...rest });
const finding = (location, related = []) => ({
  rule: 'unsafe-unload',
  severity: 'error',
  message: '',
  location,
  related,
});
const outline = (trace) =>
  sectionsOf(trace).flatMap(({ title, lanes }) =>
    lanes.map(({ label, moments }) =>
      [title, label, ...moments.map(({ text }) => text)].join(' | '),
    ),
  );

test("a lane has its bar's life, an Env's counts and its findings, in order", () => {
  const counts = [1, 2, 1, 0].map((count, index) => ({ time: index + 1, count }));
  const trace = traceWith({
    findings: [finding({ path: '/a.c', line: 1 })],
    bars: [bar(1, 'env', { end: 4, counts }), bar(2, 'library', { end: 9 }), bar(3, 'thread')],
    marks: [{ finding: 0, time: 5, bar: 2 }],
  });
  expect(outline(trace)).toEqual([
    'Libraries | library | Loaded | Finding 1, error unsafe-unload | Unloaded',
    'Envs | env | Created, count 1 | Created, count 2 | Released, count 1 | Destroyed',
    'Threads | thread | Started',
  ]);
});

test('a mark with no bar gets a lane, and one with no finding is dropped', () => {
  const marks = [
    { finding: 0, time: 5, bar: 7 },
    { finding: 3, time: 6 },
  ];
  expect(outline(traceWith({ findings: [finding({ path: '/host' })], marks }))).toEqual([
    'Program | Other findings | Finding 1, error unsafe-unload',
  ]);
});

test('lanes name their process when there are several', () => {
  const bars = [bar(1, 'thread'), bar(2, 'thread', { process: 2 })];
  const [{ lanes }] = sectionsOf(traceWith({ bars }));
  expect(lanes.map(({ label }) => label)).toEqual(['thread · pid 1', 'thread · pid 2']);
});

test('the order of events spreads a burst over the whole width', () => {
  const trace = crowdedTrace();
  const { bars, duration } = trace.timeline;
  const share = (axis) => axis.positionOf(bars.at(-1).end) - axis.positionOf(bars[0].start);
  expect(share(timeAxis(duration))).toBeLessThan(0.01);
  expect(share(orderAxis(sectionsOf(trace), duration))).toBeGreaterThan(0.99);
});

test('time is labelled in round steps', () => {
  expect(timeAxis(125).ticks(8)).toEqual([0, 20, 40, 60, 80, 100, 120]);
});

test('whatever times a file holds, positions and ticks stay in bounds', () => {
  const time = fc.double({ noNaN: true, noDefaultInfinity: true });
  fc.assert(
    fc.property(time, fc.array(time), fc.integer({ min: 1, max: 50 }), (duration, starts, most) => {
      const bars = starts.map((start, id) => bar(id, 'thread', { start }));
      for (const axis of [
        timeAxis(duration),
        orderAxis(sectionsOf(traceWith({ bars })), duration),
      ]) {
        expect(axis.ticks(most).length).toBeLessThanOrEqual(most);
        expect(starts.map(axis.positionOf).filter((at) => !(at >= 0 && at <= 1))).toEqual([]);
      }
    }),
  );
});

test('the page may open only lines that the trace names', () => {
  const trace = traceWith({
    findings: [finding({ path: '/host' }, [{ message: '', location: { path: '/a.c', line: 2 } }])],
    bars: [bar(1, 'library', { endedAt: { path: '/b.c', line: 3 } })],
  });
  const named = [
    { path: '/a.c', line: 2 },
    { path: '/b.c', line: 3 },
  ];
  const others = [{ path: '/host' }, { path: '/other.c', line: 2 }];
  expect([...named, ...others].flatMap((place) => placeIn(trace, place) ?? [])).toEqual(named);
});
