// Compare With… and Stop Comparing.
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import type { LoadSettings } from '../../data/settings';
import { buildComparisons } from '../../engine';
import type { BuiltLibrary, Inspector } from '../../engine';
import { shortPath } from '../folders';
import { browse, fileItems, givenPath, locate, pickedPaths } from '../given-files';
import type { FileItem } from '../given-files';
import { chooseFollowed, libraryItems } from '../libraries/choose-library';
import type { Entry } from '../libraries/entry';
import type { LibraryStore } from '../libraries/library-store';
import type { Node } from '../libraries/nodes';
import { viewId } from '../libraries/view';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import type { Baselines } from './baselines';

interface Parts {
  store: LibraryStore;
  baselines: Baselines;
  inspector: Inspector;
  view: View;
  log: Log;
}

const mostJsonFiles = 500;

async function listingItems(): Promise<FileItem[]> {
  const { looksLikeListing } = await buildComparisons();
  const found = await vscode.workspace.findFiles(
    '**/*.json',
    '**/{node_modules,site-packages,.git}/**',
    mostJsonFiles,
  );
  return fileItems(found.map(({ fsPath }) => fsPath).filter(looksLikeListing));
}

async function askForOther(
  { path: own, inspection }: Entry,
  store: LibraryStore,
): Promise<string | undefined> {
  const kin = store
    .entries()
    .filter(
      (entry) => entry.path !== own && entry.inspection?.library.kind === inspection?.library.kind,
    );
  const items = listingItems().then((listings) => [...libraryItems(kin), ...listings, browse]);
  const picked = await vscode.window.showQuickPick(items, {
    placeHolder: `The older build of ${path.basename(own)}, or a saved listing of it`,
    matchOnDetail: true,
  });
  return (await pickedPaths(picked, { title: 'Compare With', openLabel: 'Compare' }))[0];
}

async function buildIn(
  file: string,
  after: BuiltLibrary,
  inspector: Inspector,
  settings: LoadSettings,
) {
  const { isSavedListing, readSavedListing, pairLibraries } = await buildComparisons();
  if (!isSavedListing(file)) return inspector.inspect(file, settings);
  const [pair] = pairLibraries(await readSavedListing(file), [after]).pairs;
  if (pair) return pair.before;
  throw new InputError(
    `${shortPath(file)} lists no library like ${path.basename(after.library.path)}.`,
  );
}

export function registerCompareWith({
  store,
  baselines,
  inspector,
  view,
  log,
}: Parts): vscode.Disposable {
  async function compareWith(given: unknown, other: unknown): Promise<void> {
    requireTrust('Comparing a library');
    const entry = await chooseFollowed(store, given, 'Library to compare');
    if (!entry) return;
    const { inspection } = entry;
    const settings = store.buildOf(entry.path)?.settings();
    if (inspection?.library.status !== 'loaded' || !settings)
      throw new InputError(
        `${shortPath(entry.path)} is not listed, so there is nothing to compare.`,
      );
    const named = givenPath(other) ?? (await askForOther(entry, store));
    if (named === undefined) return;

    const file = await locate(named);
    const built = await vscode.window.withProgress({ location: { viewId } }, () =>
      buildIn(file, inspection, inspector, settings),
    );
    if (built.library.status !== 'loaded') {
      const errors = built.findings.filter(({ severity }) => severity === 'error');
      const [cause] = [...errors.map(({ message }) => message), ...built.library.notes];
      throw new InputError(`${shortPath(file)} could not be listed. ${cause ?? ''}`);
    }
    await baselines.choose(entry.path, { file, built });
    await view.reveal(entry.path);
  }

  /** Without a row it stops them all. */
  async function stop(given: unknown): Promise<void> {
    const one = (given as Partial<Node> | undefined)?.row?.comparison ?? givenPath(given);
    const paths = one === undefined ? store.entries().map((entry) => entry.path) : [one];
    await Promise.all(paths.map((each) => baselines.choose(each)));
  }

  return vscode.Disposable.from(
    registerCommand('opvet.compareWith', log, compareWith),
    registerCommand('opvet.stopComparing', log, stop),
  );
}
