const testsOf = (modules, state) =>
  modules.flatMap(({ children }) => [...children.allTests(state)]);
const tierOf = (module) => module.project.getProvidedContext().tier;

/** Closes a run with each tier's time, the skipped tests and the totals. */
export default class SummaryReporter {
  /** When each tier's first file started and its last one ended. Tiers overlap. */
  spans = new Map();

  onTestModuleQueued(module) {
    const now = performance.now();
    if (!this.spans.has(tierOf(module))) this.spans.set(tierOf(module), { start: now, end: now });
  }

  onTestModuleEnd(module) {
    const span = this.spans.get(tierOf(module));
    if (span) span.end = performance.now();
  }

  onTestRunEnd(modules) {
    for (const [tier, { start, end }] of this.spans) {
      const { length } = testsOf(modules.filter((module) => tierOf(module) === tier));
      console.log(`${tier}: ${length} tests in ${Math.round((end - start) / 1000)} s`);
    }
    this.spans.clear();

    const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((state) =>
      testsOf(modules, state),
    );
    for (const test of skipped) console.log(`Skipped: ${test.fullName}`);
    console.log(`${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`);
    // In CI every part is installed.
    if (skipped.length > 0 && process.env.CI) {
      console.error('In CI a skipped test is a failure.');
      process.exitCode = 1;
    }
  }
}
