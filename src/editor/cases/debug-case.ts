// Starts gdb on a case, in a terminal.
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import { chooseNode } from '../../engine';
import { inertLine } from '../inert-text';
import type { LibraryStore } from '../libraries/library-store';
import { requireTrust } from '../trust';
import type { CaseFiles } from './case-files';
import type { CaseRef } from './case-ref';
import type { CaseRunner } from './case-runner';
import { debugLaunch, encodeLaunch, launchVariable } from './debug-launch';

export function createDebugger(
  context: vscode.ExtensionContext,
  store: LibraryStore,
  files: CaseFiles,
  runner: CaseRunner,
) {
  return async function debug(ref: CaseRef, preferred?: string): Promise<void> {
    requireTrust('Debugging an operator');
    const given = await files.caseAt(ref);
    const library = await runner.libraryOf(given, { library: preferred, mayAsk: true });
    const build = store.buildOf(library);
    if (!build) throw new InputError(`There is no file at ${library}. Build it first.`);
    // The command line reads the file from the disk.
    const document = await vscode.workspace.openTextDocument(ref.file);
    if (document.isDirty && !(await document.save()))
      throw new InputError(`${ref.file} could not be saved.`);

    const cli = context.asAbsolutePath('dist/cli.js');
    const launch = debugLaunch(cli, build.spelling, ref, build.settings());
    const node = await chooseNode(build.settings());
    const terminal = vscode.window.createTerminal({
      name: inertLine(`Debug ${ref.name}`),
      iconPath: new vscode.ThemeIcon('debug'),
      isTransient: true,
      shellPath: node.path,
      shellArgs: [context.asAbsolutePath('dist/debug-case.js')],
      env: { ELECTRON_RUN_AS_NODE: '1', [launchVariable]: encodeLaunch(launch) },
    });
    terminal.show();
  };
}
