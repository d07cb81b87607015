// Run Operator…: writes a filled-in case for an operator, opens it and runs it.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { casesFileEnding } from '../../data/case';
import { InputError, messageOf } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import { caseSuggestions, fileKind, overloadsNamed } from '../../engine';
import { placeOf, shortPath, workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import { notifyNothingLoaded } from '../libraries/choose-library';
import type { Entry } from '../libraries/entry';
import type { LibraryStore } from '../libraries/library-store';
import type { Node } from '../libraries/nodes';
import { describeOperator } from '../libraries/operator-rows';
import type { Log } from '../log';
import { openLocation } from '../open-location';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import type { CaseFiles } from './case-files';
import { hasOperator, operatorsOf } from './case-library';
import { refOf } from './case-ref';
import type { CaseRef } from './case-ref';

interface Target {
  entry: Entry;
  operator: Operator;
}

/** `given` is a row, an operator's name, or nothing. */
async function chooseTarget(store: LibraryStore, given: unknown): Promise<Target | undefined> {
  const row = (given as Partial<Node> | undefined)?.row?.operator;
  const targets = store.entries().flatMap((entry) => {
    const all = operatorsOf(entry);
    const named = typeof given === 'string' ? overloadsNamed(given, all) : all;
    return named
      .filter(({ id }) => !row || (entry.path === row.library && id === row.id))
      .map((operator) => ({ entry, operator }));
  });
  if (targets.length === 0) notifyNothingLoaded('No loaded library has an operator to run.');
  if (targets.length === 0 || (given && targets.length === 1)) return targets[0];
  const items = targets.map((target) => ({
    label: inertLine(target.operator.name),
    description: inertLine(describeOperator(target.operator)),
    detail: inertLine(
      [shortPath(target.entry.path), target.operator.domain].filter(Boolean).join(' › '),
    ),
    iconPath: new vscode.ThemeIcon('symbol-method'),
    target,
  }));
  const options = { placeHolder: 'Operator to run', matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.target;
}

/** The file that has the library's other cases, or else one that is named after the library. */
function fileFor(entry: Entry, files: CaseFiles): string {
  const home = files.all().find(({ cases }) => cases.some((given) => hasOperator(entry, given)));
  if (home) return home.path;
  const folder = placeOf(entry.path)?.folder ?? workspaceFolders()[0];
  if (!folder) throw new InputError('A case is saved in the workspace. Open a folder first.');
  const stem = path.basename(entry.path).replace(/^lib(?=[^.])|\.(so(\.\d+)*|dll|dylib)$/gi, '');
  return path.join(folder.path, stem + casesFileEnding);
}

async function writeCase({ entry, operator }: Target, files: CaseFiles): Promise<CaseRef> {
  const [{ suggestCase }, { addCase }, { editAndSave }] = await Promise.all([
    caseSuggestions(),
    import('./case-edits'),
    import('../edit-json-file'),
  ]);
  const file = fileFor(entry, files);
  try {
    if (!fileKind(file)) await writeFile(file, '', { flag: 'wx' });
    const document = await vscode.workspace.openTextDocument(file);
    const { name, edits } = addCase(
      document.getText(),
      suggestCase(operator, entry.checks?.checked?.runs),
    );
    await editAndSave(document, edits);
    return { file, name };
  } catch (error) {
    throw new InputError(`No case was added to ${shortPath(file)}. ${messageOf(error)}`);
  }
}

/** An operator that has cases already is not given one more with each click. */
async function chooseCase(target: Target, files: CaseFiles): Promise<CaseRef | undefined> {
  const { entry, operator } = target;
  await files.search();
  const existing = files
    .all()
    .flatMap(({ cases }) => cases)
    .filter((given) => overloadsNamed(given.operator, operatorsOf(entry)).includes(operator))
    .map(refOf);
  if (existing.length === 0) return writeCase(target, files);
  const items: (vscode.QuickPickItem & { ref?: CaseRef })[] = [
    ...existing.map((ref) => ({
      label: inertLine(ref.name),
      description: inertLine(shortPath(ref.file)),
      iconPath: new vscode.ThemeIcon('play'),
      ref,
    })),
    { label: 'New case', iconPath: new vscode.ThemeIcon('add'), alwaysShow: true },
  ];
  const placeHolder = inertLine(`Case of ${qualifiedName(operator)} to run`);
  const picked = await vscode.window.showQuickPick(items, { placeHolder });
  return picked && (picked.ref ?? writeCase(target, files));
}

/** A library shows its operators before their attributes are known. */
async function whenLoaded(store: LibraryStore, { entry, operator }: Target): Promise<Target> {
  await store.reconsider(entry.path);
  const latest = store.find(entry.path);
  const same = operatorsOf(latest).find(({ id }) => id === operator.id);
  if (latest && same) return { entry: latest, operator: same };
  throw new InputError(`${shortPath(entry.path)} no longer has ${qualifiedName(operator)}.`);
}

export function registerRunOperator(store: LibraryStore, files: CaseFiles, log: Log) {
  return registerCommand('opvet.runOperator', log, async (given) => {
    requireTrust('Testing an operator');
    const target = await chooseTarget(store, given);
    const ref = target && (await chooseCase(await whenLoaded(store, target), files));
    if (!target || !ref) return;
    const { location = { path: ref.file } } = await files.caseAt(ref);
    await openLocation(location, vscode.ViewColumn.One);
    await vscode.commands.executeCommand('opvet.runCase', ref, target.entry.path);
  });
}
