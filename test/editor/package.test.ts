import { listFiles, PackageManager } from '@vscode/vsce';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { ruleList } from '../../src/engine/rule-list';

const read = (file) => readFileSync(path.join(root, file), 'utf8');
const manifest = JSON.parse(read('package.json'));

test("the package holds the programs and every rule's page, and no sources", async () => {
  const files = await listFiles({ cwd: root, packageManager: PackageManager.None });
  const pages = ruleList.map(({ id }) => `docs/rules/${id}.md`);
  const built = ['probe.js', 'probe-worker.js', 'source-worker.js', 'observer.so', 'timeline.js'];
  const programs = [manifest.main, ...built.map((name) => `dist/${name}`), 'media/timeline.css'];
  expect(files).toEqual(expect.arrayContaining([...pages, ...programs, manifest.icon]));
  expect(files.filter((file) => /^(src|test|examples)\/|\.map$/.test(file))).toEqual([]);
});

test('what activation loads holds neither koffi nor a parser', () => {
  const { sources } = JSON.parse(read(`${manifest.main}.map`));
  expect(sources).toContain('../src/editor/extension.ts');
  expect(sources.filter((source) => /koffi|tree-sitter/.test(source))).toEqual([]);
});

test('the docs name every setting and every command of the palette', () => {
  const { commands, configuration, menus } = manifest.contributes;
  const hidden = menus.commandPalette.filter(({ when }) => when === 'false');
  const names = [
    ...Object.keys(configuration.properties),
    ...commands
      .filter(({ command }) => !hidden.some((each) => each.command === command))
      .map(({ title }) => title),
  ];
  expect(names.filter((name) => !read('docs/editor.md').includes(name))).toEqual([]);
});
