import { listFiles, PackageManager } from '@vscode/vsce';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { extensionPage, root } from '../../scripts/paths.mjs';
import { exampleFiles } from '../../src/engine/example';
import { ruleList } from '../../src/rules';

const read = (file) => readFileSync(path.join(root, file), 'utf8');
const manifest = JSON.parse(read('package.json'));
const files = await listFiles({
  cwd: root,
  packageManager: PackageManager.None,
  readmePath: extensionPage,
});

test("the package holds the programs and every rule's page, and no sources", () => {
  const pages = ruleList.map(({ id }) => `docs/rules/${id}.md`);
  const built = ['probe.js', 'probe-worker.js', 'source-worker.js', 'observer.so', 'timeline.js'];
  const programs = [manifest.main, ...built.map((name) => `dist/${name}`), 'media/timeline.css'];
  expect(files).toEqual(expect.arrayContaining([...pages, ...programs, manifest.icon]));
  expect(files.filter((file) => /^(src|test)\/|\.map$/.test(file))).toEqual([]);
});

test("the package holds the walkthrough's pages, and of the examples what it uses", () => {
  const [{ steps }] = manifest.contributes.walkthroughs;
  expect(files).toEqual(expect.arrayContaining(steps.map(({ media }) => media.markdown)));
  const examples = Object.values(exampleFiles).map((name) => `examples/${name}`);
  expect(files.filter((file) => file.startsWith('examples/')).sort()).toEqual(examples.sort());
});

test('every link in the docs leads to a file in the package, and to a heading in it', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = files
    .filter((file) => /^docs\/.*\.md$/.test(file))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => {
        return { page, target: file ? path.join(path.dirname(page), file) : page, anchor };
      }),
    );
  expect(links.length).toBeGreaterThan(0);
  const leadsSomewhere = ({ target, anchor }) =>
    files.includes(target) && (!anchor || anchorsOf(target).includes(anchor));
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test("the extension's page has no link or picture, and names only real commands", () => {
  expect(files.filter((file) => /^readme\.md$/i.test(file))).toEqual([]);
  const page = read(extensionPage);
  expect(page).not.toMatch(/\]\(|<(img|a) /);
  const [, ...named] = [...page.matchAll(/^\| (\w.*?) +\|/gm)].map(([, title]) => title);
  expect(named).toContain('Load Library…');
  expect(manifest.contributes.commands.map(({ title }) => title)).toEqual(
    expect.arrayContaining(named),
  );
});

test('what activation loads holds neither koffi nor a parser', () => {
  const { sources } = JSON.parse(read(`${manifest.main}.map`));
  expect(sources).toContain('../src/editor/extension.ts');
  expect(sources.filter((source) => /koffi|tree-sitter/.test(source))).toEqual([]);
});

test('the docs name every setting and every command of the palette', () => {
  const { commands, configuration, menus } = manifest.contributes;
  const hidden = menus.commandPalette.filter(({ when }) => when === 'false');
  const titles = commands
    .filter(({ command }) => !hidden.some((each) => each.command === command))
    .map(({ title }) => title);
  expect(titles.filter((title) => !read('docs/editor.md').includes(title))).toEqual([]);
  const rows = Object.keys(configuration.properties).map(
    (setting) => `| \`${setting.replace(/^opvet\./, '')}\` `,
  );
  expect(rows.filter((row) => !read('docs/configuration.md').includes(row))).toEqual([]);
});
