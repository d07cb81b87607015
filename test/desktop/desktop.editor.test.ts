// The extension's page, and a workspace that names its own Node.
import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { editorParts, eventually, useEditor } from '../editor/support/editor';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';

describeWith(editorParts, "the self-test and the extension's page", () => {
  let project;
  const editor = useEditor(
    () => {
      project = scratchFolder({
        node: '#!/bin/sh\ntouch "$0.ran"',
        'opvet.json': '{ "node": "node" }',
        '.vscode/settings.json': '{ "opvet.node": "node" }',
      });
      chmodSync(path.join(project, 'node'), 0o755);
      return project;
    },
    { trusted: false },
  );
  const hasRun = () => existsSync(path.join(project, 'node.ran'));

  test("in Restricted Mode the self-test says so, and does not run the workspace's Node", async () => {
    await editor.command('Opvet: Run Self-Test');
    await eventually(editor.notifications).toContainEqual(
      expect.stringContaining('loads no library in Restricted Mode'),
    );
    expect(hasRun()).toBe(false);
  });

  test('once trusted, it tries that Node and says why it is passed over', async () => {
    await editor.grantTrust();
    await eventually(async () => {
      await editor.command('Opvet: Run Self-Test');
      return editor.notifications();
    }).toContainEqual(
      expect.stringMatching(/opvet\.node, is passed over: it does not work as Node/),
    );
    expect(hasRun()).toBe(true);
  });

  test('the page is the one written for it', async () => {
    const { page } = editor;
    await editor.command('View: Show Extensions');
    await page.locator('.extension-list-item .name', { hasText: 'Opvet' }).first().click();
    const body = page
      .frameLocator('iframe.webview.ready')
      .frameLocator('#active-frame')
      .locator('body');
    await body.getByRole('heading', { name: 'What it needs' }).waitFor();
    expect(await body.locator('img').count()).toBe(0);
  });
});
