import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isPlainlyUnlisted, listSourceFiles } from '../../src/engine/source/source-files';
import { scratchFolder } from '../support/scratch';

async function namesIn(folder) {
  return (await listSourceFiles(folder)).map((file) => path.relative(folder, file));
}

test("a repository's .gitignore holds in its subfolders, unless it ignores all of one", async () => {
  const files = [
    'src/a.c',
    'src/a.gen.c',
    'src/vendor/b.c',
    'src/out/kept.c',
    'src/out/d.gen.c',
    'out/c.c',
    'third/e.c',
  ];
  const home = scratchFolder({
    '.gitignore': '*.c',
    'project/.git/HEAD': '',
    'project/.gitignore': '\ufeff*.gen.c\r\n/src/vendor/\r\nout/\r\nthird/*',
    'project/src/.gitignore': '!out/',
    ...Object.fromEntries(files.map((name) => [`project/${name}`, ''])),
  });
  expect(await namesIn(path.join(home, 'project/src'))).toEqual(['a.c', 'out/kept.c']);
  expect(await namesIn(path.join(home, 'project/out'))).toEqual(['c.c']);
  expect(await namesIn(path.join(home, 'project/third'))).toEqual(['e.c']);
});

test('a linked file is listed, once, and so is a name with a backslash or a line break', async () => {
  const home = scratchFolder({ 'outside.c': '', 'src/z.c': '', 'src/a\\b\n.c': '' });
  const links = {
    'again.c': 'z.c',
    'in.c': '../outside.c',
    'in2.c': '../outside.c',
    'gone.c': 'no',
    loop: '.',
  };
  for (const [name, target] of Object.entries(links))
    symlinkSync(target, path.join(home, 'src', name));
  expect(await namesIn(path.join(home, 'src'))).toEqual(['a\\b\n.c', 'in.c', 'z.c']);
});

test('one file is judged as the listing judges it', async () => {
  const listed = ['a.cc', 'lib (old)/[b].cc', 'lib/kept.gen.cc'];
  const unlisted = ['out/deep/c.cc', 'lib/d.gen.cc', '.cache/e.cc', 'third/f.cc'];
  const folder = scratchFolder({
    '.gitignore': 'out',
    'lib/.gitignore': '*.gen.cc\n!kept.gen.cc',
    ...Object.fromEntries([...listed, ...unlisted].map((name) => [name, ''])),
  });
  const at = (name) => path.join(folder, name);
  expect(await listSourceFiles(folder, ['third'])).toEqual(listed.map(at));
  for (const name of [...listed, ...unlisted, 'gone.cc'])
    expect(isPlainlyUnlisted(folder, at(name), ['third']), name).toBe(!listed.includes(name));
});
