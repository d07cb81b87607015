// Builds everything, shows Opvet's answers for the examples, and opens them in VS Code.
import { spawnSync } from 'node:child_process';
import { buildExamples, examplesFolder } from './examples.mjs';
import { root } from './paths.mjs';
import { installAndBuild } from './prepare.mjs';

const couldNotDoTheJob = 2;

function show(...args) {
  console.log(`\n$ opvet ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', ...args], {
    cwd: root,
    stdio: 'inherit',
  });
  // The examples have bugs on purpose, so findings are no failure here.
  if (status === null || status >= couldNotDoTheJob) process.exit(couldNotDoTheJob);
}

installAndBuild();
await buildExamples();
show('inspect', 'examples/build');
show('lint', 'examples');

const { error } = spawnSync('code', [`--extensionDevelopmentPath=${root}`, examplesFolder], {
  stdio: 'inherit',
});
if (error)
  console.log('\nWith "code" on PATH, this also opens the examples in VS Code with Opvet.');
