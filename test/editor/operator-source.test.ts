import path from 'node:path';
import { expect, test } from 'vitest';
import { findRegistration } from '../../src/engine/files/operator-source';
import { scratchFolder } from '../support/scratch';

const ortOperator = { role: 'operator', kind: 'ort-custom-ops' };
const mxnet = (role) => ({ role, kind: 'mxnet' });

/** The places found, and those that `^` marks in the files, each as `file:line:column`. */
async function search(role, files, extra = {}) {
  const entries = Object.entries(files);
  const folder = scratchFolder(
    Object.fromEntries(entries.map(([name, text]) => [name, text.replace('^', '')])),
  );
  const marked = entries
    .filter(([, text]) => text.includes('^'))
    .map(([name, text]) => {
      const lines = text.split('^')[0].split('\n');
      return `${name}:${lines.length}:${lines.at(-1).length + 1}`;
    });
  const registration = { ...role, name: 'Foo', library: '/build/libaudio_ops.so', ...extra };
  const places = await findRegistration(registration, { folders: [folder] });
  const found = places.map((at) => `${path.relative(folder, at.path)}:${at.line}:${at.column}`);
  return { found, marked };
}

const getName = 'const char* GetName() const { return "^Foo"; }';
const other = getName.replace('^', '');

test.each([
  ['a method over comments', ortOperator, { 'a.cc': `// ${other}\n/* "Foo"\n*/ ${getName}` }],
  ['a method over a log', ortOperator, { 'a.cc': 'log("Foo");', 'b.h': getName }],
  ['a method over a test', ortOperator, { 'a/tests/a.cc': other, 'b.cc': getName }],
  ['a table over a test', ortOperator, { 'a_test.cc': other, 'b.c': 'Op a = {"^Foo", 1};' }],
  ['a test over nothing', ortOperator, { 'test/ops.cc': getName }],
  [
    'a lite operator over a comparison',
    ortOperator,
    { 'a.cu': 'if (n == "Foo") f();\r\nauto é = CreateLiteCustomOp<K>(\r\n\t"^Foo", "CPU", Foo);' },
  ],
  ['a stringizing macro', ortOperator, { 'a.c': 'void Foo(void);\nDEFINE_OP(^Foo, 1)' }],
  ['a line with an address', ortOperator, { 'a.cc': `f("x://y", '"'); ${getName}` }],
  ['the file named like the library', ortOperator, { 'a/a.cc': other, 'audio/a.cc': getName }],
  ['both files of a tie', ortOperator, { 'a.cc': getName, 'b.cc': getName }],
  ['no longer name', ortOperator, { 'a.cc': 'f("FooBar", "my Foo"); Foo foo;' }],
  [
    'REGISTER_OP',
    mxnet('operator'),
    { 'a.cc': 'auto n = "Foo";\nREGISTER_OP(Foo2);\nREGISTER_PASS(Foo);\nREGISTER_OP( ^Foo );' },
  ],
  [
    'REGISTER_PASS',
    mxnet('pass'),
    { 'a.cc': 'REGISTER_OP(Foo);\nREGISTER_PASS(^Foo).setBody(f);' },
  ],
  [
    'REGISTER_PARTITIONER',
    mxnet('partitioner'),
    { 'a.cc': 'f("Foo");\nREGISTER_PARTITIONER(^Foo);' },
  ],
  ['addStrategy', mxnet('strategy'), { 'a.cc': 'p.setOps("Foo", f)\n.addStrategy("^Foo", "op");' }],
])('finds %s', async (_, role, files) => {
  const { found, marked } = await search(role, files);
  expect(found).toEqual(marked);
});

test("prefers the file that names the operator's domain", async () => {
  const files = { 'a.cc': other, 'b.cc': `Domain d{"my.ops"};\n${getName}` };
  expect((await search(ortOperator, files, { domain: 'my.ops' })).found).toEqual(['b.cc:2:39']);
});

test('reads unsaved text in place of the disk', async () => {
  const folder = scratchFolder({ 'a.cc': other });
  const file = path.join(folder, 'a.cc');
  const places = await findRegistration(
    { ...ortOperator, name: 'Foo', library: 'a.so' },
    { folders: [folder], unsaved: new Map([[file, `\n\n${other}`]]) },
  );
  expect(places).toEqual([{ path: file, line: 3, column: 39, endLine: 3, endColumn: 42 }]);
});
