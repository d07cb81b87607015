// What rests on glibc's malloc is not passed when another has taken its place.
import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { opvetJson } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { mxnetPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

/** An allocator that never reuses a block, and keeps each one's size before it. */
const allocator = `#include <stddef.h>
  #include <string.h>
  #include <sys/mman.h>
  static char *arena;
  static size_t used;
  void *memalign(size_t alignment, size_t size) {
    if (!arena) arena = mmap(0, 1UL << 33, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (alignment < 16) alignment = 16;
    size_t start = (size_t)arena + __sync_fetch_and_add(&used, size + alignment + 8) + 8;
    size_t *block = (size_t *)((start + alignment - 1) / alignment * alignment);
    block[-1] = size;
    return block;
  }
  size_t malloc_usable_size(void *block) { return block ? ((size_t *)block)[-1] : 0; }
  void *malloc(size_t size) { return memalign(16, size); }
  void *calloc(size_t count, size_t size) { return memalign(16, count * size); }
  void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }
  int posix_memalign(void **block, size_t alignment, size_t size) { *block = memalign(alignment, size); return 0; }
  void *realloc(void *old, size_t size) {
    size_t had = malloc_usable_size(old);
    return had ? memcpy(memalign(16, size), old, had < size ? had : size) : memalign(16, size);
  }
  void free(void *block) {}
`;

const leak = 'void *volatile lost = malloc(65536); add("a", unary);';
let replacement, leaking;
beforeAll(async () => {
  [replacement, leaking] = await Promise.all([
    compileLibrary(allocator, { flags: ['-fno-builtin'] }),
    mxnetPlugin(leak),
  ]);
});

function memoryCheck(plugin, variables, inherited = process.env) {
  const { checks } = opvetJson(['check', plugin], { env: { ...inherited, ...variables } });
  return checks.find(({ name }) => name === 'memory');
}

const skipped = (words) => ({ status: 'skipped', reason: expect.stringContaining(words) });

test("the memory check is skipped under another allocator, but not a sanitizer's", async () => {
  expect(memoryCheck(leaking).status).toBe('failed');
  expect(memoryCheck(leaking, { LD_PRELOAD: replacement })).toMatchObject(skipped('allocator'));
  const sanitized = await mxnetPlugin(leak, { flags: ['-fsanitize=address'] });
  expect(memoryCheck(sanitized).status).toBe('failed');
});

test("in an editor that has its own allocator, checks use PATH's Node, or ask for one", () => {
  // As Electron does, this Node names itself in its versions and brings a malloc.
  const home = scratchFolder();
  const [disguise, editor] = ['electron.cjs', 'editor'].map((name) => path.join(home, name));
  writeFileSync(
    disguise,
    `if (/(cli|probe)\\.js$/.test(process.argv[1])) {
    process.versions.electron = '35.0.0'; process.execPath = '${editor}'; }`,
  );
  writeFileSync(
    editor,
    `#!/bin/sh\nLD_PRELOAD="${replacement} $LD_PRELOAD" exec "${process.execPath}" -r "${disguise}" "$@"`,
  );
  chmodSync(editor, 0o755);
  const withPath = (PATH) =>
    memoryCheck(leaking, { PATH, HOME: home, NODE_OPTIONS: `-r ${disguise}` }, {});
  expect(withPath(path.dirname(process.execPath)).status).toBe('failed');
  expect(withPath(home)).toMatchObject(skipped('Node 20 or later on PATH'));
});

test('a trace says when a write to freed memory would not be seen', async () => {
  const withLocal = await compileLibrary(
    'struct Local { int uses; ~Local() {} }; extern "C" void use() { thread_local Local local; local.uses++; }',
    { language: 'cc' },
  );
  async function notesOf(above, variables) {
    const source = `${above} void use(void); int main(void) { use(); }`;
    const program = await compileProgram(source, { flags: ['-fno-builtin', withLocal] });
    return trace([program], { env: { ...process.env, ...variables } }).program.notes.join(' ');
  }
  expect(await notesOf('')).not.toContain('allocator');
  expect(await notesOf(allocator)).toContain('Another allocator');
  expect(await notesOf('', { LD_PRELOAD: replacement })).toContain('Another allocator');
});
