// Run Self-Test: whether libraries can be loaded here. The steps go to the log.
import * as vscode from 'vscode';
import type { SelfTestStep } from '../data/report';
import type { LoadSettings } from '../data/settings';
import type { Inspector } from '../engine';
import { selfTestLines } from '../report/self-test-text';
import { workspaceFolders } from './folders';
import type { Log } from './log';
import { notify, showLog } from './notify';
import { registerCommand, signalOf } from './register-command';
import type { Settings } from './settings';
import { isTrusted } from './trust';

const progress = {
  location: vscode.ProgressLocation.Notification,
  title: 'Running the self-test',
  cancellable: true,
};

/** What each folder would give the probe, without repeats. */
function settingsToTry(settings: Settings): LoadSettings[] {
  // A search path or a variable can bring the workspace's code into the probe.
  if (!isTrusted()) return [{}];
  const folders = workspaceFolders();
  const all = folders.length > 0 ? folders.map((folder) => settings.of(folder)) : [settings.of()];
  const each = all.map(({ searchPaths, environment }) => ({ searchPaths, environment }));
  return [...new Map(each.map((given) => [JSON.stringify(given), given])).values()];
}

export function registerSelfTest(
  inspector: Inspector,
  settings: Settings,
  log: Log,
): vscode.Disposable {
  async function firstFailure(signal: AbortSignal): Promise<SelfTestStep | undefined> {
    for (const given of settingsToTry(settings)) {
      const steps = await inspector.selfTest(given, signal);
      log.info('Self-test', selfTestLines(steps).join('\n'));
      const failed = steps.find(({ status }) => status === 'failed');
      if (failed) return failed;
    }
    return undefined;
  }

  return registerCommand('opvet.selfTest', log, async () => {
    const failed = await vscode.window.withProgress(progress, (_, token) =>
      firstFailure(signalOf(token)),
    );
    if (failed) notify('error', `The self-test failed. ${failed.detail}`, showLog);
    else notify('info', 'The self-test passed: Opvet can load libraries here.', showLog);
  });
}
