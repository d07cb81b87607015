// Run Self-Test: whether libraries can be loaded here. The steps go to the log.
import * as vscode from 'vscode';
import type { Inspector } from '../engine/inspector';
import { selfTestLines } from '../report/self-test-text';
import type { Log } from './log';
import { notify, showLog } from './notify';
import { registerCommand, signalOf } from './register-command';
import { loadSettingsOf } from './setting-values';
import type { Settings } from './settings';
import { isTrusted } from './trust';

const progress = {
  location: vscode.ProgressLocation.Notification,
  title: 'Running the self-test',
  cancellable: true,
};

export function registerSelfTest(
  inspector: Inspector,
  settings: Settings,
  log: Log,
): vscode.Disposable {
  return registerCommand('opvet.selfTest', log, async () => {
    // A search path or a variable can bring the workspace's code into the probe.
    const given = isTrusted() ? loadSettingsOf(settings(), []) : {};
    const steps = await vscode.window.withProgress(progress, (_, token) =>
      inspector.selfTest(given, signalOf(token)),
    );
    log.info('Self-test', selfTestLines(steps).join('\n'));
    const failed = steps.find(({ status }) => status === 'failed');
    if (failed) notify('error', `The self-test failed. ${failed.detail}`, showLog);
    else notify('info', 'The self-test passed: Opvet can load libraries here.', showLog);
  });
}
