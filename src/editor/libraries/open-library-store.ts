// Connects the store to this window: its settings, its trust, its stored state and its log.
import path from 'node:path';
import * as vscode from 'vscode';
import { loadSettingsOf } from '../../engine';
import type { Inspector } from '../../engine';
import { placeOf, shortPath } from '../folders';
import type { Log } from '../log';
import type { EditorPolicy } from '../policy';
import type { Settings } from '../settings';
import { isTrusted } from '../trust';
import type { Entry } from './entry';
import { hasFailed, stateOf } from './library-row';
import { createLibraryStore } from './library-store';
import type { LibraryStore } from './library-store';
import { recall, remember } from './remembered';

export async function openLibraryStore(
  context: vscode.ExtensionContext,
  inspector: Inspector,
  settings: Settings,
  policy: EditorPolicy,
  log: Log,
): Promise<LibraryStore> {
  const { memory, damaged } = await recall(context.workspaceState);
  if (damaged) log.warn('The stored list of libraries is partly unreadable. A copy is set aside.');

  const store = createLibraryStore(
    {
      inspector,
      isTrusted,
      configurationFor: (paths, folder) =>
        settings.of(paths.map(placeOf).find(Boolean)?.folder ?? folder),
      applyPolicy: policy.apply,
      save: (latest) => void remember(context.workspaceState, latest).catch(log.error),
      onResult(entry) {
        logResult(entry, log);
        if (isTrusted() && entry.inspection?.lacksHost) settings.askForPython().catch(log.error);
      },
      onError: log.error,
    },
    memory,
  );

  // The first load is quick if a child is already waiting. Later loads start the next one.
  let warm = false;
  function warmUp(): void {
    const [first] = store.entries();
    if (warm || !first || !vscode.workspace.isTrusted) return;
    warm = true;
    inspector.warmUp(loadSettingsOf(settings.of(placeOf(first.path)?.folder)));
  }

  context.subscriptions.push(
    store,
    store.onDidChange(warmUp),
    policy.onChange(store.redraw),
    // A grant of trust changes the settings too.
    settings.onChange(() => void store.reconsider().catch(log.error)),
  );
  return store;
}

function logResult(entry: Entry, log: Log): void {
  const name = path.basename(entry.path);
  const { library, findings = [] } = entry.inspection ?? {};
  const level = hasFailed(entry) ? 'warn' : 'info';
  log[level](`${shortPath(entry.path)}: ${stateOf(entry)}`, entry.error);
  for (const note of library?.notes ?? []) log.info(`${name}: ${note}`);
  for (const { rule, message } of findings) log[level](`${name}: ${message} (${rule})`);
  if (library?.messages.length) log.info(`${name} reported:`, library.messages.join('\n'));
  const output = library?.output ?? findings.find((finding) => finding.output)?.output;
  if (output) log.info(`${name} printed:`, output);
}
