// Go to Operator…, which a click on a row also runs: opens the source of what a library registers.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../data/finding';
import { isInside, operatorSearch, realFolder } from '../../engine';
import type { Registration } from '../../engine';
import { rangeOf } from '../diagnostics';
import { shortPath, workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { notify } from '../notify';
import { findFile } from '../open-location';
import { registerCommand } from '../register-command';
import { exclusionsOf } from '../settings';
import type { Settings } from '../settings';
import { respelt } from '../spellings';
import { exampleOf } from '../walkthrough/example';
import { notifyNothingLoaded } from './choose-library';
import type { LibraryStore } from './library-store';
import { describeOperator, registrationOf } from './operator-rows';

export function registerGoToOperator(
  context: vscode.ExtensionContext,
  store: LibraryStore,
  settings: Settings,
  log: Log,
) {
  let latest: AbortController | undefined;

  function search(registration: Registration): Thenable<Location[]> {
    // The last click wins, however long the search for an earlier one takes.
    latest?.abort(new vscode.CancellationError());
    latest = new AbortController();
    // The walkthrough's example is in no workspace.
    const example = realFolder(exampleOf(context).folder);
    const isExample = isInside(example, registration.library);
    const options = {
      folders: isExample ? [example] : workspaceFolders().map((folder) => folder.path),
      findFile,
      exclude: exclusionsOf(settings),
      unsaved: unsavedTexts(),
      signal: latest.signal,
    };
    const library = store.find(registration.library)?.inspection?.library;
    const progress = { location: vscode.ProgressLocation.Window, title: 'Finding the source' };
    return vscode.window.withProgress(progress, async () =>
      (await operatorSearch()).findSource(registration, library, options),
    );
  }

  return registerCommand('opvet.goToOperator', log, async (given) => {
    const registration = isRegistration(given) ? given : await pickOperator(store);
    if (!registration) return;
    const places = (await search(registration)).map(respelt);
    if (places.length === 0) {
      const lack = `No C, C++ or CUDA file in this workspace names ${registration.name}.`;
      notify('info', `${lack} Debug information does not lead to its source either.`);
      return;
    }
    const place = places.length === 1 ? places[0] : await pickPlace(places);
    if (!place) return;
    // A tab of no known kind, such as the walkthrough, stays in sight.
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    const viewColumn = activeTab && !activeTab.input ? vscode.ViewColumn.Beside : undefined;
    const options = { selection: rangeOf(place), preview: true, viewColumn };
    await vscode.window.showTextDocument(vscode.Uri.file(place.path), options);
  });
}

function isRegistration(given: unknown): given is Registration {
  return typeof given === 'object' && given !== null && 'role' in given && 'name' in given;
}

function unsavedTexts(): Map<string, string> {
  const dirty = vscode.workspace.textDocuments.filter((document) => document.isDirty);
  return new Map(dirty.map((document) => [document.uri.fsPath, document.getText()]));
}

async function pickOperator(store: LibraryStore): Promise<Registration | undefined> {
  const libraries = store.entries().flatMap((entry) => entry.inspection?.library ?? []);
  const items = libraries.flatMap((library) =>
    library.operators.map((operator) => {
      const home = [path.basename(library.path), operator.domain];
      return {
        label: inertLine(operator.name),
        description: inertLine(describeOperator(operator)),
        detail: inertLine(home.filter(Boolean).join(' › ')),
        iconPath: new vscode.ThemeIcon('symbol-method'),
        registration: registrationOf(operator, library),
      };
    }),
  );
  if (items.length === 0) {
    notifyNothingLoaded('No loaded library has operators.');
    return undefined;
  }
  const options = { placeHolder: 'Operator to go to', matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.registration;
}

async function pickPlace(places: Location[]): Promise<Location | undefined> {
  async function itemOf(place: Location) {
    const document = await vscode.workspace.openTextDocument(place.path);
    return {
      label: inertLine(`${shortPath(place.path)}:${place.line ?? 1}`),
      description: inertLine(document.lineAt(rangeOf(place).start).text.trim()),
      place,
    };
  }
  const items = await Promise.all(places.map(itemOf));
  const placeHolder = 'Several lines register this name';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.place;
}
