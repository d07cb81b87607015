// What other programs read: SARIF, JSON and the lines that the problem matchers take.
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import Ajv from 'ajv';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { buildExamples, examplesFolder } from '../../scripts/examples.mjs';
import { root } from '../../scripts/paths.mjs';
import { reportSchema, schemas } from '../../scripts/schemas.mjs';
import { casesText } from '../command/project';
import { oneNodeModel } from '../support/one-node';
import { cli, opvet, opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const host = readFileSync(path.join(examplesFolder, 'host/host.c'), 'utf8');
const model = oneNodeModel({
  operator: 'twice',
  domain: 'demo',
  opset: 1,
  inputs: [{ name: 'x', type: 1 }],
  outputs: [{ name: 'y', type: 1 }],
});
const cwd = scratchFolder({ 'src/my höst.c': host, 'net.onnx': model });

beforeAll(async () => {
  await buildExamples(path.join(cwd, 'build'));
  await ortPlugin('return api->CreateStatus(ORT_FAIL, "[see](here) {0}");', {
    folder: path.join(cwd, 'bad'),
  });
});

const commands = [
  ['lint', 'src'],
  ['inspect', 'build', 'bad'],
  ['check', 'build'],
  ['model', 'net.onnx', 'build'],
  ['trace', 'true'],
  ['diff', 'build/libort_ops.so', 'bad'],
];
const sarif = ([command, ...args], options = { cwd }) =>
  JSON.parse(opvet([command, '--format', 'sarif', ...args], options).stdout);

/** The schema is in draft 4, which the validator that comes with it reads. */
function sarifValidator() {
  const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const validator = new (require('ajv'))({ schemaId: 'id', format: 'full', allErrors: true });
  validator.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
  return validator.compile(require('./schemas/sarif-2.1.0-rtm.5.json'));
}

test("every command's SARIF is valid", () => {
  const validate = sarifValidator();
  for (const command of [...commands, ['rules'], ['self-test']]) {
    validate(sarif(command));
    expect({ command, errors: validate.errors }).toEqual({ command, errors: null });
  }
});

test('SARIF has relative paths, inert text and what was skipped', () => {
  const [lint, inspect, check] = commands.slice(0, 3).map((command) => sarif(command).runs[0]);
  expect(lint.results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'src/my%20h%C3%B6st.c' },
    region: { startLine: 20 },
  });
  expect(lint.tool.driver.rules[lint.results[0].ruleIndex].id).toBe('double-env');
  expect(inspect.results[0].message.text).toContain('\\[see\\](here) {{0}}');
  const [{ executionSuccessful, toolExecutionNotifications: notices }] = check.invocations;
  expect(executionSuccessful).toBe(false);
  expect(notices.map(({ message }) => message.text)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^Skipped. worker-thread: /),
      expect.stringMatching(/^Passed. memory: /),
    ]),
  );
});

test('SARIF has all that code scanning requires', () => {
  const runs = commands.map((command) => sarif(command).runs[0]);
  const results = runs.flatMap((run) => run.results);
  expect(results.length).toBeGreaterThan(4);
  const number = expect.any(Number);
  for (const { locations, partialFingerprints } of results) {
    expect(partialFingerprints.primaryLocationLineHash).toMatch(/^[\da-f]{16}:\d+$/);
    expect(locations[0].physicalLocation.region).toEqual({
      startLine: number,
      startColumn: number,
      endLine: number,
      endColumn: number,
    });
  }
  for (const { fullDescription, help } of runs[0].tool.driver.rules) {
    expect(fullDescription.text).toMatch(/^[A-Z].{20,1000}\.$/);
    expect(help.text).toContain('When to switch it off');
    expect(help.markdown).not.toMatch(/\]\([^h#]/);
  }
});

test('fingerprints differ between findings, and survive a move and new lines', () => {
  const prints = (folder) =>
    sarif(['lint', 'src'], { cwd: folder }).runs[0].results.map(({ partialFingerprints }) =>
      JSON.stringify(partialFingerprints),
    );
  expect(new Set(prints(cwd)).size).toBe(2);
  expect(prints(scratchFolder({ 'src/my höst.c': `// More.\n\n${host}` }))).toEqual(prints(cwd));
});

test.each(Object.keys(schemas))('%s is current', (file) => {
  expect(JSON.parse(readFileSync(path.join(root, file), 'utf8'))).toEqual(schemas[file]());
});

test('the published schema describes every field of every report', () => {
  const validate = new Ajv({ strict: false }).compile(
    reportSchema({ additionalProperties: false }),
  );
  for (const command of [...commands, ['rules'], ['self-test']]) {
    const { exit, ...report } = opvetJson(command, { cwd });
    validate(report);
    expect({ command, exit, errors: validate.errors }).toMatchObject({ errors: null });
  }
});

test('the problem matchers take each finding of real output once, and nothing else', () => {
  const lines = commands.flatMap((command) => opvet(command, { cwd }).stdout.split('\n'));
  const problems = lines.flatMap((line) =>
    manifest.contributes.problemMatchers.flatMap(({ pattern }) => {
      const match = new RegExp(pattern.regexp).exec(line);
      return match
        ? [['file', 'line', 'severity', 'code'].map((field) => match[pattern[field]])]
        : [];
    }),
  );
  expect(problems).toEqual([
    ['src/my höst.c', '20', 'warning', 'double-env'],
    ['src/my höst.c', '30', 'error', 'unsafe-unload'],
    ['bad/libplugin.so', undefined, 'error', 'invalid-registration'],
    ['net.onnx', undefined, 'error', 'unregistered-operator'],
    ['bad/libplugin.so', undefined, 'error', 'breaking-change'],
    ['bad/libplugin.so', undefined, 'error', 'invalid-registration'],
  ]);
});

test.each([
  ['error', 'warning', 0],
  ['warning', 'warning', 1],
  ['warning', 'info', 0],
  ['info', 'info', 1],
])('with --fail-on %s, a %s gives %i', (level, severity, status) => {
  const rules = ['--rule', 'unsafe-unload=off', '--rule', `double-env=${severity}`];
  expect(opvet(['lint', 'src', '--fail-on', level, ...rules], { cwd }).status).toBe(status);
});

test('colour and progress are for a terminal alone', () => {
  const env = { PATH: process.env.PATH, TERM: 'xterm' };
  const piped = opvet(['lint', 'src'], { cwd, env });
  expect(piped.stdout + piped.stderr).not.toContain('\x1b');
  const { stdout } = spawnSync(
    'script',
    ['--quiet', '--command', `"${process.execPath}" "${cli}" lint src`, '/dev/null'],
    { cwd, env, encoding: 'utf8' },
  );
  expect(stdout).toContain('\x1b[33mwarning');
  expect(stdout).toMatch(/\d of 1 files/);
});

test("each command's help has an example of it", () => {
  for (const name of [...commands.map(([first]) => first), 'rules']) {
    expect(opvet([name, '--help']).stdout).toContain(`Examples:\n  opvet ${name}`);
  }
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'the recipe in docs/ci.md', () => {
  test('fails on a finding, and leaves each report', () => {
    const [, recipe] = /```sh\n([^`]+)```/.exec(
      readFileSync(path.join(root, 'docs/ci.md'), 'utf8'),
    );
    const tools = scratchFolder({ 'lib/keep': '' });
    symlinkSync(cli, path.join(tools, 'opvet'));
    symlinkSync(npmRuntime, path.join(tools, 'lib/libonnxruntime.so'));
    const env = { ...process.env, ORT: tools, PATH: `${tools}:${process.env.PATH}` };
    // The recipe insists that each operator runs, and those of MXNet do not.
    const project = scratchFolder({
      'src/host.c': host,
      'build/libort_ops.so': readFileSync(path.join(cwd, 'build/libort_ops.so')),
      'ops.opvet.json': casesText([
        { name: 'two', operator: 'demo::Twice', inputs: [[1]], expect: [[2]] },
      ]),
      'released.json': opvet(['inspect', 'build/libort_ops.so', '--format', 'json'], {
        cwd,
      }).stdout.replace('"Shift"', '"Gone"'),
    });
    expect(spawnSync('sh', ['-ec', recipe], { cwd: project, env }).status).toBe(1);
    const results = (name) =>
      JSON.parse(readFileSync(path.join(project, name), 'utf8')).runs[0].results;
    expect(['lint', 'check', 'diff'].map((name) => results(`${name}.sarif`).length)).toEqual([
      2, 0, 1,
    ]);
  });
});
