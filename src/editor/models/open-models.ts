// Connects the checked models to this window: its libraries, settings, trust, Problems and log.
import type * as vscode from 'vscode';
import { loadSettingsOf } from '../../engine';
import { placeOf, shortPath } from '../folders';
import type { LibraryStore } from '../libraries/library-store';
import type { Log } from '../log';
import type { EditorPolicy } from '../policy';
import type { Problems } from '../problems';
import type { Settings } from '../settings';
import { isTrusted } from '../trust';
import { modelStateOf } from './model-rows';
import { watchModels } from './watched-models';
import type { WatchedModels } from './watched-models';

const memoryKey = 'models';

function recalled({ workspaceState }: vscode.ExtensionContext): string[] {
  return [workspaceState.get(memoryKey)].flat().filter((path) => typeof path === 'string');
}

export function openModels(
  context: vscode.ExtensionContext,
  store: LibraryStore,
  problems: Problems,
  settings: Settings,
  policy: EditorPolicy,
  log: Log,
): WatchedModels {
  const models = watchModels(
    {
      store,
      optionsFor(path) {
        const configuration = settings.of(placeOf(path)?.folder);
        const withheld = isTrusted() ? undefined : 'No library is loaded in Restricted Mode.';
        const loading = withheld ? undefined : loadSettingsOf(configuration);
        return { providers: configuration.providers, loading, withheld };
      },
      applyPolicy: policy.apply,
      onResult: (entry) =>
        log.info(`${shortPath(entry.path)}: ${modelStateOf(entry)}`, entry.error),
      save: (paths) =>
        void context.workspaceState.update(memoryKey, paths).then(undefined, log.error),
      onError: log.error,
    },
    recalled(context),
  );

  function publish(): void {
    const findings = models.entries().flatMap(({ result }) => result?.findings ?? []);
    problems.fromRun('models', findings);
  }

  const reconsider = () => models.reconsider();
  context.subscriptions.push(
    models,
    models.onDidChange(publish),
    store.onDidChange(reconsider),
    policy.onChange(models.redraw),
    settings.onChange(reconsider),
  );
  return models;
}
