// Explain Rule…, which a finding's code also runs. The pages ship in the package.
import * as vscode from 'vscode';
import type { RuleId } from '../data/finding';
import { InputError } from '../data/input-error';
import { ruleList } from '../engine';
import type { Log } from './log';
import { registerCommand } from './register-command';

const command = 'opvet.explainRule';
const preview = 'markdown.showPreviewToSide';

export function rulePageLink(rule: RuleId): vscode.Uri {
  return vscode.Uri.from({ scheme: 'command', path: command, query: JSON.stringify([rule]) });
}

export function registerRulePage(extensionUri: vscode.Uri, log: Log): vscode.Disposable {
  return registerCommand(command, log, async (given) => {
    const id = given ?? (await pickRule());
    if (id === undefined) return;
    const rule = ruleList.find((each) => each.id === id);
    if (!rule) throw new InputError(`Opvet has no rule ${JSON.stringify(id)}.`);

    const page = vscode.Uri.joinPath(extensionUri, 'docs', 'rules', `${rule.id}.md`);
    // The preview comes from a built-in extension, which can be switched off.
    if (vscode.extensions.getExtension('vscode.markdown-language-features'))
      await vscode.commands.executeCommand(preview, page);
    else await vscode.window.showTextDocument(page, { viewColumn: vscode.ViewColumn.Beside });
  });
}

async function pickRule(): Promise<string | undefined> {
  const items = ruleList.map(({ id, summary }) => ({ label: id, description: summary }));
  const options = { placeHolder: 'Rule to explain', matchOnDescription: true };
  return (await vscode.window.showQuickPick(items, options))?.label;
}
