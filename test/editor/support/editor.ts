// The harness for suites in a real editor.
import path from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, inject } from 'vitest';
import { root } from '../../../scripts/paths.mjs';
import { editorParts, startCodeServer } from './code-server';
import { patience, recordNotifications, workbenchOf } from './workbench';

export { editorParts } from './code-server';
export { eventually } from './workbench';

const offline = [
  '--disable-background-networking',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Drawing on an emulated GPU costs more than drawing without one. */
const browserFlags = [...offline, '--disable-gpu'];

function queryFor(target) {
  if (!target) return 'ew=true';
  const kind = target.endsWith('.code-workspace') ? 'workspace' : 'folder';
  return `${kind}=${encodeURIComponent(target)}`;
}

/** Opens a folder, a .code-workspace file or nothing. The window is tall, as lists draw only what fits. */
export async function openEditor(target, { window = {}, ...user } = {}) {
  const server = await startCodeServer(user);
  let browser;
  async function close() {
    await browser?.close();
    await server.stop();
  }

  try {
    browser = await chromium.launch({
      executablePath: editorParts.chromium,
      args: browserFlags,
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 1400 }, ...window });
    page.setDefaultTimeout(patience);
    await page.addInitScript(recordNotifications);
    await page.goto(`${server.url}/?${queryFor(target)}`);
    const workbench = workbenchOf(page);
    await workbench.ready();
    return { ...workbench, storage: server.storage, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * One editor for the enclosing suite, on what `prepare` returns. A test that fails leaves a
 * screenshot in test-results/.
 */
export function useEditor(prepare, options) {
  const editor = {};
  beforeAll(async () => {
    Object.assign(editor, await openEditor(await prepare(), options));
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    const name = `${inject('editor')}-${task.name.replace(/\W+/g, '-')}.png`;
    await editor.page.screenshot({ path: path.join(root, 'test-results', name) });
  });
  afterAll(() => editor.close?.());
  return editor;
}
