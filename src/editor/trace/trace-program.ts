// Trace Program… and Stop Trace.
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../data/input-error';
import { skipLine } from '../../data/report';
import { tracing } from '../../engine';
import type { Folder, TracedBuild } from '../../engine';
import { traceCounts } from '../../report/trace-counts';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import type { Settings } from '../settings';
import { requireTrust } from '../trust';
import { joinWords } from './command-line';
import type { LastTrace } from './last-trace';
import type { Launch } from './launch-configuration';
import { runPreLaunchTask } from './pre-launch-task';
import { openTerminal } from './terminal';
import type { TraceTerminal } from './terminal';

export function registerTraceProgram(
  context: vscode.ExtensionContext,
  last: LastTrace,
  settings: Settings,
  log: Log,
): vscode.Disposable {
  let running: AbortController | undefined;
  let terminal: TraceTerminal | undefined;

  function setRunning(controller: AbortController | undefined): void {
    running = controller;
    void vscode.commands.executeCommand('setContext', 'opvet.tracing', controller !== undefined);
  }

  async function run(launch: Launch, folder: Folder | undefined, controller: AbortController) {
    const { traceProgram } = await tracing();
    terminal?.dispose();
    const shown = (terminal = openTerminal(() => controller.abort()));
    const commandLine = joinWords(launch.command);
    shown.say(`Tracing ${commandLine}`);
    try {
      let builds: TracedBuild[] = [];
      const seen = await traceProgram({
        command: launch.command,
        cwd: launch.cwd,
        // The extension host has this variable, and an Electron program must not inherit it.
        environment: { ELECTRON_RUN_AS_NODE: null, ...launch.environment },
        connect: shown.connect,
        stop: controller.signal,
        timelineLines: true,
        onBuilds: (loaded) => (builds = loaded),
        reserveAddresses: settings.of(folder).reserveAddresses,
      });
      const trace = last.show(seen, builds);
      const summary = `The program ${trace.ending}: ${traceCounts(trace)}.`;
      const skipped = trace.skipped?.map(skipLine) ?? [];
      for (const line of [...skipped, summary]) shown.say(line);
      log.info(`Traced ${commandLine}. ${summary}`, [...skipped, ...trace.notes].join('\n'));
    } catch (error) {
      shown.say(messageOf(error));
      throw error;
    }
  }

  async function trace(): Promise<void> {
    requireTrust('Tracing a program');
    const { chooseProgram } = await import('./choose-program');
    const { launch, folder } = (await chooseProgram(context.workspaceState)) ?? {};
    if (!launch) return;
    if (running) throw new InputError('A trace is already running. End it with Stop Trace.');

    const controller = new AbortController();
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: `Tracing ${inertLine(path.basename(launch.command[0] ?? ''))}`,
      cancellable: true,
    };
    setRunning(controller);
    try {
      await vscode.window.withProgress(options, async (_, token) => {
        token.onCancellationRequested(() => controller.abort(new vscode.CancellationError()));
        if (launch.preLaunchTask)
          await runPreLaunchTask(launch.preLaunchTask, folder, controller.signal);
        await run(launch, folder, controller);
      });
    } finally {
      setRunning(undefined);
    }
  }

  const stop = () => running?.abort(new vscode.CancellationError());
  return vscode.Disposable.from(
    registerCommand('opvet.traceProgram', log, trace),
    registerCommand('opvet.stopTrace', log, stop),
    { dispose: stop },
    { dispose: () => terminal?.dispose() },
  );
}
