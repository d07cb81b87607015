// Builds everything, shows Opvet's answers for the examples, and opens them in VS Code.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  buildBackend,
  buildExamples,
  buildKernel,
  buildProvider,
  examplesFolder,
  npmRuntime,
} from './examples.mjs';
import { root } from './paths.mjs';
import { installAndBuild, showOpvet } from './prepare.mjs';

installAndBuild();
await buildExamples();
await buildKernel();
if (process.platform === 'linux') await Promise.all([buildBackend(), buildProvider()]);
showOpvet('inspect', 'examples/build');
showOpvet('lint', 'examples/host');
const cases = 'examples/ort-kernel/brighten.opvet.json';
showOpvet('run', 'examples/build/libbrighten.so', '--cases', cases);

// The runtime is outside the examples' folder, so the editor would not find it by itself.
const workspace = path.join(examplesFolder, 'build/examples.code-workspace');
const settings = process.platform === 'linux' ? { 'opvet.runtime': npmRuntime } : {};
writeFileSync(workspace, JSON.stringify({ folders: [{ path: '..' }], settings }));

// On Windows, code is a batch file.
const shell = process.platform === 'win32';
const args = [`--extensionDevelopmentPath=${root}`, workspace, path.join(root, cases)].map((arg) =>
  shell ? `"${arg}"` : arg,
);
if (spawnSync('code', args, { stdio: 'inherit', shell }).status !== 0)
  console.log('\nWith "code" on PATH, this also opens the examples in VS Code with Opvet.');
