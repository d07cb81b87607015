import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildExamples } from '../../scripts/examples.mjs';
import { opvet, opvetJson } from '../support/cli';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

const cwd = scratchFolder();
beforeAll(() => buildExamples(cwd));

test('prints a tree', () => {
  const { status, stdout } = opvet(['inspect', 'libort_ops.so'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "libort_ops.so  ONNX Runtime · 3 operators
    ├─ demo
    │  ├─ Twice  (float) → float
    │  ├─ Shift  (float, int64?) → float
    │  └─ Total  (float...) → float
    ├─ Needs at least ONNX Runtime 1.16
    └─ Unload only after its sessions end

    No findings in 1 library.
    "
  `);
});

test('JSON has every list, and can go to a file', () => {
  const output = path.join(scratchFolder(), 'report.json');
  expect(opvet(['inspect', '.', '--format', 'json', '--output', output], { cwd })).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(JSON.parse(readFileSync(output, 'utf8'))).toMatchObject({
    schemaVersion: 1,
    libraries: [{ kind: 'mxnet' }, { kind: 'ort-custom-ops', partitioners: [], passes: [] }],
    checks: [],
    findings: [],
  });
});

test('a finding gives exit status 1, unless its rule is turned down', async () => {
  const crashing = await ortPlugin('abort();');
  const { exit, libraries } = opvetJson(['inspect', crashing, 'libort_ops.so'], { cwd });
  expect([exit, libraries.map(({ status }) => status)]).toEqual([1, ['crashed', 'loaded']]);
  expect(opvetJson(['inspect', crashing, '--rule', 'plugin-crash=info'])).toMatchObject({
    exit: 0,
    findings: [{ severity: 'info' }],
  });
});

test.each([
  [[], 'Usage'],
  [['inspect'], 'Name a library or a folder'],
  [['inspect', 'absent.so'], 'There is no file or folder absent.so'],
  [['inspect', 'libort_ops.so/below'], 'There is no file or folder'],
  [['inspect', scratchFolder()], 'There is no plugin in'],
  [['inspect', '.', '--timeout', 'soon'], 'number of seconds'],
  [['inspect', '.', '--format', 'xml'], 'Allowed choices'],
  [['inspect', '.', '--runtime', 'absent.so'], 'There is no runtime at'],
  [['inspect', '.', '--search-path', 'absent'], 'no such folder'],
  [['inspect', '.', '--rule', 'nothing=off'], 'no such rule'],
  [['inspect', '.', '--output', 'absent/report'], 'Cannot write the report'],
])('%j exits with 2 and says why', (args, words) => {
  const { status, stderr } = opvet(args, { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain(words);
});

test("a library's text cannot drive the terminal", async () => {
  const plugin = await ortPlugin(
    'puts("\\033[2Jwiped"); ADD(new_op("\\033]0;title\\a\\nforged \\xff")); ADD(new_op((char *)8));',
  );
  const { stdout } = opvet(['inspect', plugin]);
  expect(stdout).toContain('\\x1b]0;title\\x07\\x0aforged \ufffd');
  expect(stdout).toContain('\\x1b[2Jwiped');
  expect(stdout).not.toContain('\x1b');
});
