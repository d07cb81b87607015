// What to trace: the same as last time, a launch configuration, or a typed command.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { InputError, messageOf } from '../../data/input-error';
import { expandVariables } from '../../engine';
import type { Folder } from '../../engine';
import { workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import { parseCommand } from './command-line';
import { launchOf, traceableIn } from './launch-configuration';
import type { Launch, LaunchConfiguration } from './launch-configuration';
import type { LaunchScope } from './launch-variables';

/** A configuration is remembered by name, so that a repeat follows edits to launch.json. */
const choiceShape = z.union([
  z.object({ typed: z.string() }),
  z.object({ name: z.string(), folder: z.optional(z.string()) }),
]);
type Choice = z.infer<typeof choiceShape>;

interface Offer {
  configuration: LaunchConfiguration;
  folder?: Folder;
}

const lastKey = 'lastTrace';

function offers(): Offer[] {
  const inspect = (folder?: Folder) =>
    vscode.workspace
      .getConfiguration('launch', folder && vscode.Uri.file(folder.path))
      .inspect('configurations');
  const inFolders = workspaceFolders().flatMap((folder) =>
    traceableIn(inspect(folder)?.workspaceFolderValue).map((configuration) => ({
      configuration,
      folder,
    })),
  );
  // Without a workspace file, the workspace's value is the folder's again.
  const shared = inspect();
  const others = [vscode.workspace.workspaceFile && shared?.workspaceValue, shared?.globalValue];
  return [...inFolders, ...others.flatMap(traceableIn).map((configuration) => ({ configuration }))];
}

async function pick(last: Choice | undefined): Promise<Choice | undefined> {
  const hasSeveralFolders = workspaceFolders().length > 1;
  const items: (vscode.QuickPickItem & { choice?: Choice })[] = [
    ...offers().map(({ configuration: { name, type }, folder }) => ({
      label: inertLine(name),
      iconPath: new vscode.ThemeIcon('debug-alt'),
      description: inertLine(hasSeveralFolders && folder ? `${type} · ${folder.name}` : type),
      choice: { name, folder: folder?.path },
    })),
    { label: 'Type a command…', iconPath: new vscode.ThemeIcon('terminal'), alwaysShow: true },
  ];
  if (last) {
    items.unshift({
      label: 'Repeat the last trace',
      iconPath: new vscode.ThemeIcon('debug-rerun'),
      description: inertLine('typed' in last ? last.typed : last.name),
      choice: last,
    });
  }
  const picked = await vscode.window.showQuickPick(items, { placeHolder: 'Program to trace' });
  return picked && (picked.choice ?? askForCommand(last && 'typed' in last ? last.typed : ''));
}

async function askForCommand(value: string): Promise<Choice | undefined> {
  const typed = await vscode.window.showInputBox({
    title: 'Trace Program',
    prompt: 'It runs in the workspace folder, without a shell.',
    placeHolder: 'NAME=value ./build/host "my model.onnx"',
    value,
    ignoreFocusOut: true,
    validateInput(text) {
      try {
        parseCommand(text);
        return undefined;
      } catch (error) {
        return messageOf(error);
      }
    },
  });
  return typed === undefined ? undefined : { typed };
}

function scopeOf(folder = workspaceFolders()[0]): LaunchScope {
  const uri = folder && vscode.Uri.file(folder.path);
  const active = vscode.window.activeTextEditor?.document.uri;
  return {
    folder,
    folders: workspaceFolders(),
    file: active?.scheme === 'file' ? active.fsPath : undefined,
    setting: (name) => vscode.workspace.getConfiguration(undefined, uri).get(name),
    // Trying is the only way to tell, as a command may belong to an extension that is not yet active.
    command: async (id) =>
      vscode.commands
        .executeCommand(id, { workspaceFolder: folder?.path })
        .then(undefined, () => undefined),
  };
}

function typedLaunch(typed: string): Launch {
  const scope = scopeOf();
  const expand = (word: string) => expandVariables(word.replace(/^~\//, '${userHome}/'), scope);
  const { command, environment } = parseCommand(typed);
  const variables = Object.entries(environment).map(
    ([name, value]) => [name, expand(value)] as const,
  );
  return {
    command: command.map(expand),
    cwd: scope.folder?.path ?? homedir(),
    environment: Object.fromEntries(variables),
  };
}

export async function chooseProgram(
  state: vscode.Memento,
): Promise<{ launch: Launch; folder?: Folder } | undefined> {
  const choice = await pick(choiceShape.safeParse(state.get(lastKey)).data);
  if (!choice) return undefined;
  await state.update(lastKey, choice);
  if ('typed' in choice) return { launch: typedLaunch(choice.typed) };

  const { configuration, folder } =
    offers().find(
      (each) => each.configuration.name === choice.name && each.folder?.path === choice.folder,
    ) ?? {};
  if (!configuration) throw new InputError(`There is no launch configuration "${choice.name}".`);
  return { launch: await launchOf(configuration, scopeOf(folder)), folder };
}
