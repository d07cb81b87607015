// What to trace: the same as last time, a launch configuration, or a typed command.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { messageOf } from '../../data/input-error';
import { expandVariables } from '../../engine';
import type { Folder } from '../../engine';
import { shortPath, workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import { choiceOf, choiceShape, offerFor } from './choice';
import type { Choice, Offer } from './choice';
import { parseCommand } from './command-line';
import { launchOf, traceableIn } from './launch-configuration';
import type { Launch } from './launch-configuration';
import type { LaunchScope } from './launch-variables';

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

function activeFile(): string | undefined {
  const active = vscode.window.activeTextEditor?.document.uri;
  return active?.scheme === 'file' ? active.fsPath : undefined;
}

function itemOf(offer: Offer, all: Offer[]) {
  const { configuration, folder } = offer;
  const { name, type, program, target, module, args } = configuration;
  const choice = choiceOf(offer, all, activeFile());
  const command = [program ?? target ?? module, args].flat();
  const words = command.filter((word) => typeof word === 'string');
  return {
    label: inertLine(name),
    iconPath: new vscode.ThemeIcon('debug-alt'),
    description: inertLine(
      workspaceFolders().length > 1 && folder ? `${type} · ${folder.name}` : type,
    ),
    detail: choice.among && inertLine(words.join(' ')),
    choice,
  };
}

function describe(choice: Choice): string {
  if ('typed' in choice) return choice.typed;
  return choice.file ? `${choice.name} · ${shortPath(choice.file)}` : choice.name;
}

async function pick(last: Choice | undefined): Promise<Choice | undefined> {
  const items: (vscode.QuickPickItem & { choice?: Choice })[] = [
    ...offers().map((offer, _, all) => itemOf(offer, all)),
    { label: 'Type a command…', iconPath: new vscode.ThemeIcon('terminal'), alwaysShow: true },
  ];
  if (last) {
    items.unshift({
      label: 'Repeat the last trace',
      iconPath: new vscode.ThemeIcon('debug-rerun'),
      description: inertLine(describe(last)),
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
  return {
    folder,
    folders: workspaceFolders(),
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

  const { configuration, folder } = offerFor(choice, offers());
  const scope = { ...scopeOf(folder), file: choice.file ?? activeFile() };
  return { launch: await launchOf(configuration, scope), folder };
}
