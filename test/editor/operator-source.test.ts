import path from 'node:path';
import { expect, test } from 'vitest';
import { findRegistration } from '../../src/engine/files/operator-source';
import { scratchFolder } from '../support/scratch';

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
  const registration = { role, name: 'Foo', library: '/build/libaudio_ops.so', ...extra };
  const places = await findRegistration(registration, { folders: [folder] });
  const found = places.map((at) => `${path.relative(folder, at.path)}:${at.line}:${at.column}`);
  return { found, marked };
}

const getName = 'const char* GetName() const { return "^Foo"; }';
const other = getName.replace('^', '');

test.each([
  ['a method over comments', 'ort-operator', { 'a.cc': `// ${other}\n/* "Foo"\n*/ ${getName}` }],
  ['a method over a log', 'ort-operator', { 'a.cc': 'log("Foo");', 'b.h': getName }],
  ['a method over a test', 'ort-operator', { 'a/tests/a.cc': other, 'b.cc': getName }],
  ['a table over a test', 'ort-operator', { 'a_test.cc': other, 'b.c': 'Op a = {"^Foo", 1};' }],
  ['a test over nothing', 'ort-operator', { 'test/ops.cc': getName }],
  [
    'a lite operator over a comparison',
    'ort-operator',
    { 'a.cu': 'if (n == "Foo") f();\r\nauto é = CreateLiteCustomOp<K>(\r\n\t"^Foo", "CPU", Foo);' },
  ],
  ['a stringizing macro', 'ort-operator', { 'a.c': 'void Foo(void);\nDEFINE_OP(^Foo, 1)' }],
  ['a line with an address', 'ort-operator', { 'a.cc': `f("x://y", '"'); ${getName}` }],
  ['the file named like the library', 'ort-operator', { 'a/a.cc': other, 'audio/a.cc': getName }],
  ['both files of a tie', 'ort-operator', { 'a.cc': getName, 'b.cc': getName }],
  ['no longer name', 'ort-operator', { 'a.cc': 'f("FooBar", "my Foo"); Foo foo;' }],
  [
    'REGISTER_OP',
    'mxnet-operator',
    { 'a.cc': 'auto n = "Foo";\nREGISTER_OP(Foo2);\nREGISTER_PASS(Foo);\nREGISTER_OP( ^Foo );' },
  ],
  ['REGISTER_PASS', 'pass', { 'a.cc': 'REGISTER_OP(Foo);\nREGISTER_PASS(^Foo).setBody(f);' }],
  ['REGISTER_PARTITIONER', 'partitioner', { 'a.cc': 'f("Foo");\nREGISTER_PARTITIONER(^Foo);' }],
  ['addStrategy', 'strategy', { 'a.cc': 'p.setOps("Foo", f)\n.addStrategy("^Foo", "op");' }],
])('finds %s', async (_, role, files) => {
  const { found, marked } = await search(role, files);
  expect(found).toEqual(marked);
});

test("prefers the file that names the operator's domain", async () => {
  const files = { 'a.cc': other, 'b.cc': `Domain d{"my.ops"};\n${getName}` };
  expect((await search('ort-operator', files, { domain: 'my.ops' })).found).toEqual(['b.cc:2:39']);
});

test('reads unsaved text in place of the disk', async () => {
  const folder = scratchFolder({ 'a.cc': other });
  const file = path.join(folder, 'a.cc');
  const places = await findRegistration(
    { role: 'ort-operator', name: 'Foo', library: 'a.so' },
    { folders: [folder], unsaved: new Map([[file, `\n\n${other}`]]) },
  );
  expect(places).toEqual([{ path: file, line: 3, column: 39, endLine: 3, endColumn: 42 }]);
});
