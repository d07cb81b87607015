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
import { selfTestOutcome } from './self-test-outcome';
import type { Settings } from './settings';
import { isTrusted } from './trust';

const progress = {
  location: vscode.ProgressLocation.Notification,
  title: 'Running the self-test',
  cancellable: true,
};

/** What each folder would give the probe, without repeats. */
function settingsToTry(settings: Settings): LoadSettings[] {
  // A Node, a search path or a variable can bring the workspace's code into the probe.
  if (!isTrusted()) return [{}];
  const folders = workspaceFolders();
  const all = folders.length > 0 ? folders.map((folder) => settings.of(folder)) : [settings.of()];
  const each = all.map(({ node, searchPaths, environment }) => ({
    node,
    searchPaths,
    environment,
  }));
  return [...new Map(each.map((given) => [JSON.stringify(given), given])).values()];
}

export function registerSelfTest(
  inspector: Inspector,
  settings: Settings,
  log: Log,
): vscode.Disposable {
  async function untilFailure(signal: AbortSignal): Promise<SelfTestStep[]> {
    const all = [];
    for (const given of settingsToTry(settings)) {
      const steps = await inspector.selfTest(given, signal);
      log.info('Self-test', selfTestLines(steps).join('\n'));
      all.push(...steps);
      if (steps.some(({ status }) => status === 'failed')) break;
    }
    return all;
  }

  return registerCommand('opvet.selfTest', log, async () => {
    const steps = await vscode.window.withProgress(progress, (_, token) =>
      untilFailure(signalOf(token)),
    );
    const { level, message } = selfTestOutcome(steps, isTrusted());
    notify(level, message, showLog);
  });
}
