// Connects the checked models to this window: its libraries, settings, trust, Problems and log.
import * as vscode from 'vscode';
import { placeOf, shortPath } from '../folders';
import type { Shelf } from '../libraries/shelf';
import type { Log } from '../log';
import type { Problems } from '../problems';
import { loadSettingsOf, providersOf, rulesOf } from '../setting-values';
import { onSettingsChange } from '../settings';
import type { Settings } from '../settings';
import { isTrusted } from '../trust';
import { modelStateOf } from './model-rows';
import { watchModels } from './watched-models';
import type { WatchedModels } from './watched-models';

export function openModels(
  context: vscode.ExtensionContext,
  shelf: Shelf,
  problems: Problems,
  settings: Settings,
  log: Log,
): WatchedModels {
  const models = watchModels({
    shelf,
    optionsFor(path) {
      const source = settings(placeOf(path)?.folder);
      const withheld = isTrusted() ? undefined : 'No library is loaded in Restricted Mode.';
      const loading = withheld ? undefined : loadSettingsOf(source, []);
      return { providers: providersOf(source), rules: rulesOf(source), loading, withheld };
    },
    onResult: (entry) => log.info(`${shortPath(entry.path)}: ${modelStateOf(entry)}`, entry.error),
    onError: log.error,
  });

  function publish(): void {
    const findings = models.entries().flatMap(({ result }) => result?.findings ?? []);
    problems.fromRun('models', findings);
  }

  const reconsider = () => models.reconsider();
  context.subscriptions.push(
    models,
    models.onDidChange(publish),
    shelf.onDidChange(reconsider),
    vscode.workspace.onDidGrantWorkspaceTrust(reconsider),
    onSettingsChange(['providers', 'rules', 'runtime'], reconsider),
  );
  return models;
}
