import { expect, test } from 'vitest';
import { lint, testSnippets } from './snippets';

const block = (namespace, operator, macro = 'TORCH_LIBRARY') =>
  `${macro}(${namespace}, m) { m.def("${operator}(Tensor x) -> Tensor"); }`;
const [first, second] = [block('ops', 'one'), block('ops', 'two')];

testSnippets({
  'twice in a file': { 'ops.cpp': `${first}\n${second} // error invalid-registration` },
  'in two files of a folder': {
    'a.cpp': first,
    'b.cu': `${second} // warning invalid-registration`,
  },
  'in the stable ABI': {
    'a.cpp': first,
    'b.cpp': `${block('ops', 'two', 'STABLE_TORCH_LIBRARY')} // warning invalid-registration`,
  },
  'a fragment, kernels and another namespace': {
    'ops.cpp': `${first}\n${block('ops', 'two', 'TORCH_LIBRARY_FRAGMENT')}
      TORCH_LIBRARY_IMPL(ops, CPU, m) {}\n${block('more', 'one')}`,
  },
  'branches of one condition': { 'ops.cpp': `#ifdef CUDA\n${first}\n#else\n${second}\n#endif` },
  'a comment and a string': { 'ops.cpp': `${first}\n// ${second}\nauto text = R"(${second})";` },
  'folders side by side': { 'cpu/ops.cpp': first, 'cuda/ops.cpp': second },
  'two versions of the same operators': { 'cpu.cpp': first, 'cuda.cu': first },
  'two Python modules': {
    'a.cpp': `${first}\nPYBIND11_MODULE(a, m) {}`,
    'b.cpp': `${second}\nPYBIND11_MODULE(b, m) {}`,
  },
  'a test beside the library': { 'ops.cpp': first, 'ops_test.cpp': second },
});

test('the fix makes the second block a fragment', async () => {
  const { findings } = await lint({ 'ops.cpp': `${first}\n${second}` });
  expect(findings[0].fixes).toMatchObject([
    { edits: [{ line: 2, column: 1, endColumn: 14, text: 'TORCH_LIBRARY_FRAGMENT' }] },
  ]);
});
