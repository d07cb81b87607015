// Connects the shelf to this window: its settings, its trust, its stored state and its log.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Inspector } from '../../engine/inspector';
import { placeOf, shortPath } from '../folders';
import type { Log } from '../log';
import { loadSettingsOf } from '../setting-values';
import { onSettingsChange } from '../settings';
import type { Settings } from '../settings';
import { isTrusted } from '../trust';
import type { Entry } from './entry';
import { recall, remember } from './memory';
import { hasFailed, stateOf } from './library-row';
import { createShelf } from './shelf';
import type { Shelf } from './shelf';

const loadKeys = [
  'runtime',
  'searchPaths',
  'environment',
  'timeoutSeconds',
  'entryPoints',
  'triton.backendConfig',
  'rules',
];

export async function openShelf(
  context: vscode.ExtensionContext,
  inspector: Inspector,
  settings: Settings,
  log: Log,
): Promise<Shelf> {
  const { memory, damaged } = await recall(context.workspaceState);
  if (damaged) log.warn('The stored list of libraries is partly unreadable. A copy is set aside.');

  const shelf = createShelf(
    {
      inspector,
      isTrusted,
      settingsFor(paths, folder) {
        const owner = paths.map(placeOf).find(Boolean)?.folder ?? folder;
        return loadSettingsOf(settings(owner), paths);
      },
      save: (latest) => void remember(context.workspaceState, latest).catch(log.error),
      onResult: (entry) => logResult(entry, log),
      onError: log.error,
    },
    memory,
  );

  // The first load is quick if a child is already waiting. Later loads start the next one.
  let warm = false;
  function warmUp(): void {
    const [first] = shelf.entries();
    if (warm || !first || !vscode.workspace.isTrusted) return;
    warm = true;
    inspector.warmUp(loadSettingsOf(settings(placeOf(first.path)?.folder), []));
  }

  context.subscriptions.push(
    shelf,
    shelf.onDidChange(warmUp),
    vscode.workspace.onDidGrantWorkspaceTrust(() => void shelf.reconsider().catch(log.error)),
    onSettingsChange(loadKeys, () => void shelf.reconsider().catch(log.error)),
  );
  return shelf;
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
