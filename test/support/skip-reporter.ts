/** Names each skipped test. In CI every part is installed, so there a skip fails the run. */
export default class SkipReporter {
  onTestRunEnd(modules) {
    const tests = (state) => modules.flatMap((module) => [...module.children.allTests(state)]);
    const skipped = tests('skipped');
    for (const test of skipped) console.log(`Skipped: ${test.fullName}`);
    console.log(
      `${tests('passed').length} passed, ${tests('failed').length} failed, ${skipped.length} skipped`,
    );
    if (skipped.length > 0 && process.env.CI) {
      console.error('In CI a skipped test is a failure.');
      process.exitCode = 1;
    }
  }
}
