import path from 'node:path';
import { expect, test } from 'vitest';
import { isPlainlyUnlisted, listSourceFiles } from '../../src/engine/source/source-files';
import { scratchFolder } from '../support/scratch';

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
    expect(await isPlainlyUnlisted(folder, at(name), ['third']), name).toBe(!listed.includes(name));
});
