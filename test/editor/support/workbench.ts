// What a user does and sees in VS Code. Readers give the present state: poll them with `eventually`.
import { expect } from 'vitest';

/** Only a hang reaches this. A loaded machine may take many seconds over any step. */
export const patience = 60_000;

/** How often a webview looks whether it has the focus, in milliseconds. */
const webviewFocusInterval = 250;

export const eventually = (read) => expect.poll(read, { timeout: patience, interval: 100 });

/** Repeats steps that the editor can undo by itself, as when it moves the focus while starting. */
async function retry(steps) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await steps({ timeout: 5_000 });
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function workbenchOf(page) {
  const input = page.locator('.quick-input-box input');
  const choices = page.locator('.quick-input-list .monaco-list-row');
  const treeRows = page.locator('.sidebar .monaco-list-row[role=treeitem]');
  const focusedEditor = page.locator('.editor-group-container.active .monaco-editor.focused');
  const codeAction = (title) => page.locator('.action-widget .monaco-list-row', { hasText: title });
  const named = (label) => ({
    has: page.locator('.label-name').getByText(label, { exact: true }),
  });

  /** Rows of a list from top to bottom, which is not their order in the document. */
  const listed = (rows) =>
    rows.evaluateAll((elements) =>
      elements
        .sort((a, b) => a.dataset.index - b.dataset.index)
        .map((element) => ({
          level: Number(element.ariaLevel),
          label: element.querySelector('.label-name')?.textContent ?? '',
          description: element.querySelector('.label-description')?.textContent ?? '',
          text: element.textContent,
        })),
    );

  async function quickOpen(text, label, options) {
    // A webview passes keys on late, when the palette may already be open.
    await page.evaluate(
      () => document.activeElement?.matches('iframe') && document.activeElement.blur(),
    );
    // An open palette keeps the list of commands that it began with.
    if (await input.isVisible()) await input.press('Escape', options);
    await page.keyboard.press('F1');
    await input.fill(text, options);
    await choices.filter(named(label)).first().waitFor(options);
  }

  /** A pointer that rests on a row opens a tooltip, which stays and covers the middle of the row. */
  async function choose(label, options) {
    await page.mouse.move(0, 0);
    await choices.filter(named(label)).locator('.label-name').first().click(options);
  }

  /** The palette misses a command that is registered after it opened. */
  async function fromPalette(text, label) {
    await retry(async (options) => {
      await quickOpen(text, label, options);
      // A click that is only slow must not be taken for a miss, and run the command twice.
      await choose(label, { timeout: patience / 3 });
    });
  }

  let polls = 0;
  let lastPoll = 0;

  const workbench = {
    page,
    ready: () => page.locator('.activitybar a.action-label[aria-label^="Opvet"]').waitFor(),
    command: (title) => fromPalette(`>${title}`, title),
    choices: () => listed(choices),

    /** The titles that the palette offers for some text, once `expected` is among them. */
    async commands(text, expected) {
      await retry((options) => quickOpen(`>${text}`, expected, options));
      const titles = (await listed(choices)).map(({ label }) => label);
      await input.press('Escape');
      return titles;
    },

    /** Answers the quick pick whose placeholder starts with `prompt`. */
    async pick(prompt, text, label = text) {
      await input.and(page.locator(`[placeholder^="${prompt}"]`)).fill(text);
      await choose(label);
    },

    async answer(title, text) {
      await page.locator('.quick-input-title', { hasText: title }).waitFor();
      await input.fill(text);
      await input.press('Enter');
    },

    async openFile(name, line = 1, column = 1) {
      await fromPalette(`${name}:${line}:${column}`, name);
      await eventually(workbench.activeTab).toBe(name);
      await focusedEditor.waitFor();
    },

    activeTab: async () =>
      (
        await page
          .locator('.editor-group-container.active .tab.active .label-name')
          .allTextContents()
      )[0],
    cursor: async () => (await page.locator('[id="status.editor.selection"]').allInnerTexts())[0],
    editorText: async () =>
      (await page.locator('.editor-group-container.active .view-lines').allInnerTexts())
        .join('\n')
        .replaceAll('\u00a0', ' '),

    async quickFix(title) {
      await retry(async (options) => {
        await page.keyboard.press('Escape');
        await page.keyboard.press('Control+.');
        await codeAction(title).waitFor(options);
      });
      await workbench.chooseAction(title);
    },

    async chooseAction(title) {
      // The menu ignores the pointer until it has moved.
      await codeAction(title).hover({ force: true });
      await codeAction(title).click();
    },

    step: (id) => page.locator(`.getting-started-step[data-step-id$="#${id}"]`),
    stepsDone: () =>
      page
        .locator('.getting-started-step:has(> .codicon.complete)')
        .evaluateAll((steps) => steps.map((step) => step.dataset.stepId.split('#').at(-1))),

    async stepButton(id, name) {
      await workbench.step(id).locator('.step-title').click();
      await workbench.step(id).getByRole('button', { name, exact: true }).click();
    },

    showSidebar: () => workbench.command('View: Show Opvet'),
    row: (label) => treeRows.filter(named(label)),

    /**
     * The sidebar as indented lines of `label | description`, or one top row and those under it.
     * Left out unless asked for are what a rebuild changed, and the rows of a library that still loads.
     */
    async tree(top, { withChanges = false, whileLoading = false } = {}) {
      const lines = [];
      let [wanted, isChange, isLoading] = [false, false, false];
      for (const { level, label, description } of await listed(treeRows)) {
        if (level === 1) wanted = top === undefined || label === top;
        if (level === 1) isLoading = description.includes('loading…');
        if (level <= 2) isChange = level === 2 && label.startsWith('Changes ');
        if (level > 1 && isLoading && !whileLoading) continue;
        if (wanted && (withChanges || !isChange))
          lines.push('  '.repeat(level - 1) + [label, description].filter(Boolean).join(' | '));
      }
      return lines;
    },

    selectedRow: (label) => workbench.row(label).and(page.locator('[aria-selected=true]')),

    /** A row that is redrawn between the press and the release gets no click, and is not selected. */
    async clickRow(label) {
      await retry(async (options) => {
        await workbench.row(label).click(options);
        await workbench.selectedRow(label).waitFor(options);
      });
    },

    /** A click on a row that has just been redrawn selects it, and its command is lost. */
    async clickUntil(label, isDone) {
      await retry(async (options) => {
        await workbench.row(label).click(options);
        await expect.poll(isDone, { timeout: patience / 4 }).toBe(true);
      });
    },

    openRow: (label, tab) =>
      workbench.clickUntil(label, async () => (await workbench.activeTab()) === tab),

    async rowAction(label, action) {
      await retry(async (options) => {
        await workbench.row(label).hover(options);
        await workbench.row(label).getByRole('button', { name: action }).click(options);
      });
    },

    /** A click is lost if the view is redrawn under it, so this clicks until the button has gone. */
    async useUp(label, action) {
      const button = workbench.row(label).locator(`a[aria-label^="${action}"]`);
      await button.waitFor({ state: 'attached' });
      await eventually(async () => {
        const options = { timeout: 2_000 };
        await page.keyboard.press('Escape');
        await workbench
          .row(label)
          .hover(options)
          .then(() => button.click(options))
          .catch(() => undefined);
        return button.count();
      }).toBe(0);
    },

    async contextMenu(label, action) {
      const item = page.getByRole('menuitem', { name: action });
      await retry(async (options) => {
        await page.keyboard.press('Escape');
        await workbench.row(label).click({ ...options, button: 'right' });
        await item.hover(options);
      });
      // A menu ignores clicks for a moment after it opens, but not keys.
      await item.press('Enter');
    },

    webview: () => page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),

    /** The timeline that is in sight. Those of other tabs keep their pages. */
    timeline: () => page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame'),

    /**
     * Focuses a part of a webview. The editor learns of that from a timer in the frame, and late
     * news takes the active tab from a file that has opened since. So this outwaits the timer.
     */
    async enter(part) {
      await part.focus();
      await part.evaluate(
        (_, wait) => new Promise((resolve) => setTimeout(resolve, wait)),
        2 * webviewFocusInterval,
      );
    },

    async openTrace(name) {
      await fromPalette(name, name);
      await eventually(workbench.activeTab).toBe(name);
    },

    terminalText: async () =>
      (await page.locator('.terminal-wrapper.active .xterm-rows').allInnerTexts())
        .join('\n')
        .replaceAll('\u00a0', ' '),

    /** The Testing view's rows as a screen reader hears them, with their states. */
    testRows: () =>
      page
        .locator('.test-explorer .monaco-list-row')
        .evaluateAll((rows) => rows.map((row) => `${row.ariaLabel} | ${row.textContent}`)),

    async tooltip(label) {
      const hover = page.locator('.workbench-hover');
      await retry(async (options) => {
        await page.mouse.move(0, 0);
        await workbench.row(label).locator('.label-name').first().hover(options);
        await hover.locator('.rendered-markdown').waitFor(options);
      });
      return hover;
    },

    async showProblems() {
      await workbench.command('Problems: Focus on Problems View');
      await page.locator('.markers-panel').waitFor();
    },

    problem: (text) => page.locator('.markers-panel [aria-level="2"]', { hasText: text }),

    async goToProblem(text) {
      await workbench.problem(text).locator('.marker-source').dblclick();
      await focusedEditor.waitFor();
    },

    /** Each problem as `file: text`, where the text holds the message, the code and the line. */
    async problems() {
      const found = [];
      let file;
      for (const row of await listed(page.locator('.markers-panel .monaco-list-row'))) {
        if (row.level === 1) file = row.label;
        if (row.level === 2) found.push(`${file}: ${row.text}`);
      }
      return found;
    },

    /** Every notification so far. A toast may hide before it is read. */
    async notifications() {
      // The editor shows no toast for the fourth of a quick burst, so a long wait looks in the list.
      polls = Date.now() - lastPoll < 1_000 ? polls + 1 : 0;
      if (polls % 30 === 29) {
        const bell = page.locator('[id="status.notifications"] a');
        await bell.click();
        await page.locator('.notifications-center.visible').waitFor();
        await bell.click();
      }
      lastPoll = Date.now();
      return page.evaluate(() => [...window.notified]);
    },

    async grantTrust() {
      await workbench.command('Workspaces: Manage Workspace Trust');
      const trust = page.locator('.workspace-trust-editor');
      await trust
        .getByRole('button', { name: /^Trust/ })
        .first()
        .click();
      await trust.locator('.workspace-trust-header.workspace-trust-trusted').waitFor();
      // In recent versions this editor is modal, and would take the next click.
      const modal = page.locator('.monaco-modal-editor-block');
      if (await modal.isVisible())
        await modal
          .getByRole('button', { name: /^Close/ })
          .last()
          .click();
    },

    /** Runs `steps` with all that the window sends held back, as on a slow link to a remote machine. */
    async withLatency(milliseconds, steps) {
      await page.evaluate((wait) => {
        const { send } = WebSocket.prototype;
        // One queue keeps the order when the wait ends.
        let queue = Promise.resolve();
        window.latency = wait;
        WebSocket.prototype.send = function (data) {
          const due = new Promise((resolve) => setTimeout(resolve, window.latency));
          queue = queue.then(() => due).then(() => send.call(this, data));
        };
      }, milliseconds);
      await steps().finally(() => page.evaluate(() => (window.latency = 0)));
    },

    async reloadWindow() {
      // The editor's own command stores its state before it goes.
      await Promise.all([page.waitForEvent('load'), workbench.command('Developer: Reload Window')]);
      await workbench.ready();
    },
  };
  return workbench;
}

/** Runs in the page. */
export function recordNotifications() {
  if (window !== window.top) return;
  window.notified = new Set();
  const seen = new WeakMap();
  new MutationObserver(() => {
    for (const message of document.querySelectorAll('.notification-list-item-message')) {
      if (seen.get(message) !== message.textContent) window.notified.add(message.textContent);
      seen.set(message, message.textContent);
    }
  }).observe(document, { childList: true, subtree: true });
}
