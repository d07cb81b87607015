/** A whole trace around the parts that a test is about. */
export function traceWith({ findings = [], notes = [], ...timeline } = {}) {
  const omitted = { library: 0, env: 0, session: 0, thread: 0, ...timeline.omitted };
  return {
    format: 'opvet-trace',
    version: 1,
    command: ['./host'],
    ending: 'exited with status 0',
    notes,
    findings,
    timeline: { duration: 100, bars: [], marks: [], ...timeline, omitted },
  };
}

/** The most bars that a trace holds, all in the last hundredth of the run. */
export function crowdedTrace() {
  const bars = Array.from({ length: 1200 }, (_, id) => {
    const kind = ['library', 'env', 'session', 'thread'][Math.floor(id / 300)];
    const start = 9900 + id * 0.05;
    return { id, kind, label: `${kind} ${id}`, process: 1, start, end: start + 20 };
  });
  return traceWith({ duration: 10_000, bars, omitted: { session: 4500 } });
}
