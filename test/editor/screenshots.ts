// The recipe for docs/images. scripts/screenshots.mjs runs it.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { root } from '../../scripts/paths.mjs';
import { libraryOf } from '../model/support/operators';
import { eventually, useEditor } from './support/editor';
import { exampleProject, hostArguments } from './support/example-project';

const width = 1280;
const sidebarWidth = 500;
let command, folder;

const editor = useEditor(
  async () => {
    folder = await exampleProject();
    command = ['build/host', ...hostArguments(folder)].join(' ');
    writeFileSync(path.join(folder, 'opvet.json'), '{ "runtime": "build/libonnxruntime.so.1" }');
    return folder;
  },
  {
    window: { viewport: { width, height: 720 } },
    settings: {
      'workbench.colorTheme': 'Dark Modern',
      'breadcrumbs.enabled': false,
      'editor.minimap.enabled': false,
      'editor.stickyScroll.enabled': false,
      'editor.occurrencesHighlight': 'off',
      'opvet.libraries': ['build/lib*_ops.so'],
    },
  },
);

async function save(name, options) {
  await editor.command('Notifications: Clear All Notifications');
  await editor.page.mouse.move(0, 0);
  // Scroll bars and hovers fade out.
  await editor.page.waitForTimeout(2_000);
  await editor.page.screenshot({ path: path.join(root, 'docs/images', name), ...options });
}

async function widenSidebar() {
  const { mouse } = editor.page;
  const box = await editor.page.locator('.part.sidebar').boundingBox();
  await mouse.move(box.x + box.width, box.height);
  await mouse.down();
  await mouse.move(box.x + sidebarWidth, box.height, { steps: 4 });
  await mouse.up();
}

test('sidebar.png', async () => {
  await editor.showSidebar();
  await editor.row('Twice').waitFor();
  await editor.row('demo_gemm').waitFor();
  await widenSidebar();
  await editor.showProblems();
  await editor.openFile('host.c', 25);
  await eventually(editor.problems).toHaveLength(2);
  await save('sidebar.png');
});

test('changes.png', async () => {
  const place = { name: 'libimage_ops.so', folder: path.join(folder, 'build') };
  await editor.command('View: Close All Editors');
  for (const name of ['libmxnet_ops.so', 'libort_ops.so'])
    await editor.useUp(name, 'Unload Library');
  await libraryOf([['image::Blur'], ['image::Crop'], ['image::Scale']], place);
  await editor.command('Opvet: Load Library…');
  await editor.pick('Pick a library', place.name);
  await editor.row('Blur').waitFor();
  await eventually(editor.tree).toContain('libimage_ops.so | ONNX Runtime · 3 operators');
  await libraryOf(
    [
      ['image::Crop', ['float', 'int64']],
      ['image::Scale', ['float', 'float?']],
      ['image::Sum', ['int64']],
    ],
    place,
  );
  await editor.row('Changes in the last rebuild').waitFor();
  const clip = { x: 48, y: 35, width: sidebarWidth, height: 298 };
  await save('changes.png', { clip });
});

test('timeline.png', async () => {
  await editor.command('View: Close All Editors');
  await editor.command('Opvet: Trace Program…');
  await editor.pick('Program to trace', 'Type a command…');
  await editor.answer('Trace Program', command);
  await eventually(editor.activeTab).toBe('Trace of host');
  await editor.timeline().getByRole('rowgroup', { name: 'Sessions' }).waitFor();
  await editor.command('View: Toggle Panel Visibility');
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.page.setViewportSize({ width, height: 800 });
  await save('timeline.png');
});

test('result.png', async () => {
  await editor.command('View: Close All Editors');
  await editor.page.setViewportSize({ width: 1440, height: 720 });
  await compileShared(
    path.join(folder, 'ort-kernel/brighten.c'),
    path.join(folder, 'build/libbrighten.so'),
  );
  await editor.command('Opvet: Load Library…');
  await editor.pick('Pick a library', 'libbrighten.so');
  await editor.row('Brighten').waitFor();
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.openFile('brighten.c', 36);
  await editor.command('Opvet: Run Case…');
  await editor.pick('Case to run', 'six pixels wide');
  await editor.webview().getByRole('grid', { name: 'Output 0' }).waitFor();
  await save('result.png');
});
