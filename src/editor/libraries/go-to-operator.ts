// Go to Operator…, which a click on a row also runs: opens the source that registers the name.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../data/finding';
import { operatorSearch } from '../../engine';
import type { Registration } from '../../engine';
import { rangeOf } from '../diagnostics';
import { shortPath, workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { notify } from '../notify';
import { registerCommand } from '../register-command';
import { exclusionsOf } from '../settings';
import type { Settings } from '../settings';
import { notifyNothingLoaded } from './choose-library';
import type { LibraryStore } from './library-store';
import { describeOperator, registrationOf } from './operator-rows';

export function registerGoToOperator(store: LibraryStore, settings: Settings, log: Log) {
  let latest: AbortController | undefined;

  function search(registration: Registration): Thenable<Location[]> {
    // The last click wins, however long the search for an earlier one takes.
    latest?.abort(new vscode.CancellationError());
    latest = new AbortController();
    const options = {
      folders: workspaceFolders().map((folder) => folder.path),
      exclude: exclusionsOf(settings),
      unsaved: unsavedTexts(),
      signal: latest.signal,
    };
    const progress = { location: vscode.ProgressLocation.Window, title: 'Finding the operator' };
    return vscode.window.withProgress(progress, async () =>
      (await operatorSearch()).findRegistration(registration, options),
    );
  }

  return registerCommand('opvet.goToOperator', log, async (given) => {
    const registration = isRegistration(given) ? given : await pickOperator(store);
    if (!registration) return;
    const places = await search(registration);
    if (places.length === 0) {
      notify('info', `No C, C++ or CUDA file in this workspace names ${registration.name}.`);
      return;
    }
    const place = places.length === 1 ? places[0] : await pickPlace(places);
    if (!place) return;
    const selection = rangeOf(place);
    await vscode.window.showTextDocument(vscode.Uri.file(place.path), { selection, preview: true });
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
  const items = places.map((place) => ({
    label: inertLine(`${shortPath(place.path)}:${place.line ?? 1}`),
    place,
  }));
  const placeHolder = 'Several files register this name';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.place;
}
