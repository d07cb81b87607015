// A launch configuration's preLaunchTask, which usually builds the program.
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import type { Folder } from '../../engine';

async function findTask(label: string, folder: Folder | undefined): Promise<vscode.Task> {
  const named = (await vscode.tasks.fetchTasks()).filter(({ name, source, group }) =>
    label === '${defaultBuildTask}'
      ? group?.id === vscode.TaskGroup.Build.id && group.isDefault
      : label === name || label === `${source}: ${name}`,
  );
  const task =
    named.find(({ scope }) => typeof scope === 'object' && scope.uri.fsPath === folder?.path) ??
    named[0];
  if (!task) throw new InputError(`There is no task "${label}" to run before the trace.`);
  if (task.isBackground)
    throw new InputError(`Opvet cannot wait for "${label}", which is a background task.`);
  return task;
}

/** Throws if the task or one that it depends on fails, since a trace of the previous build would mislead. */
export async function runPreLaunchTask(
  label: string,
  folder: Folder | undefined,
  stop: AbortSignal,
): Promise<void> {
  const task = await findTask(label, folder);
  const isOurs = ({ execution }: vscode.TaskEndEvent) =>
    execution.task.name === task.name && execution.task.source === task.source;

  // VS Code tells of each process that ends, but not of a task that it gave up, nor what a task depends on.
  const ends: vscode.TaskProcessEndEvent[] = [];
  const subscriptions = [vscode.tasks.onDidEndTaskProcess((event) => ends.push(event))];
  try {
    await new Promise<void>((resolve, reject) => {
      subscriptions.push(
        vscode.tasks.onDidEndTask((event) => {
          if (isOurs(event)) resolve();
        }),
      );
      stop.throwIfAborted();
      const started = vscode.tasks.executeTask(task);
      started.then(undefined, reject);
      function end(): void {
        reject(new vscode.CancellationError());
        void started.then((execution) => execution.terminate());
      }
      stop.addEventListener('abort', end);
      subscriptions.push(new vscode.Disposable(() => stop.removeEventListener('abort', end)));
    });
  } finally {
    vscode.Disposable.from(...subscriptions).dispose();
  }
  const own = ends.findLast(isOurs);
  const failure = (own ? [own] : ends).find(({ exitCode }) => exitCode !== 0);
  if (failure) {
    const { execution, exitCode } = failure;
    const ending = exitCode === undefined ? 'was ended' : `exited with status ${exitCode}`;
    const name = own ? label : execution.task.name;
    const result = own ? '' : `"${label}" did not finish and `;
    throw new InputError(`The task "${name}" ${ending}, so ${result}nothing was traced.`);
  }
  // A task that only depends on others has nothing of its own to run.
  if (!own && task.execution)
    throw new InputError(`The task "${label}" did not run, so nothing was traced.`);
}
