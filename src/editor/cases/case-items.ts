// The Testing view's items: one for each cases file, with its path as id, and one for each case.
import path from 'node:path';
import * as vscode from 'vscode';
import type { CasesFile } from '../../data/case';
import { rangeOf } from '../diagnostics';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import { idOf, refOf } from './case-ref';
import type { CaseRef } from './case-ref';

const itemsIn = (collection: vscode.TestItemCollection) => [...collection].map(([, item]) => item);

export function refOfItem({ id, parent }: vscode.TestItem): CaseRef | undefined {
  const [file, name] = parent ? (JSON.parse(id) as [string, string]) : [];
  return file === undefined || name === undefined ? undefined : { file, name };
}

export const itemOf = (tests: vscode.TestController, ref: CaseRef) =>
  tests.items.get(ref.file)?.children.get(idOf(ref));

/** An item stays the same object while its case has its name, so that it keeps its last result. */
export function showFile(tests: vscode.TestController, { path: file, cases, mistakes }: CasesFile) {
  const uri = vscode.Uri.file(file);
  const parent =
    tests.items.get(file) ?? tests.createTestItem(file, inertLine(path.basename(file)), uri);
  const folder = path.dirname(shortPath(file));
  parent.description = folder === '.' ? undefined : inertLine(folder);
  parent.error = mistakes[0] && inertLine(mistakes[0].message);
  tests.items.add(parent);
  parent.children.replace(
    cases.map((given) => {
      const id = idOf(refOf(given));
      const item = parent.children.get(id) ?? tests.createTestItem(id, inertLine(given.name), uri);
      item.range = given.location && rangeOf(given.location);
      return item;
    }),
  );
}

/** The items of the cases that a request is for. */
export function casesIn(
  tests: vscode.TestController,
  { include, exclude = [] }: vscode.TestRunRequest,
) {
  const leftOut = new Set(exclude.map(({ id }) => id));
  const asked = include && new Set(include.map(({ id }) => id));
  return itemsIn(tests.items).flatMap((file) =>
    itemsIn(file.children).filter(({ id }) => {
      const ids = [file.id, id];
      return (
        (!asked || ids.some((each) => asked.has(each))) && !ids.some((each) => leftOut.has(each))
      );
    }),
  );
}
