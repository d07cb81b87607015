// The Operators view's tree, as plain data.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { modelRow } from '../models/model-rows';
import type { ModelEntry } from '../models/watched-models';
import type { Entry } from './entry';
import { libraryRow } from './library-row';
import type { LibraryRow } from './library-row';
import type { Row } from './row';

/** A row under the id by which VS Code keeps its expansion and selection across refreshes. */
export interface Node {
  id: string;
  row: Row | LibraryRow;
  parent?: Node;
  /** The library or model, for a row at the top. */
  file?: string;
}

/** Gives a path as it should be shown. */
type Shorten = (file: string) => string;

const byName = new Intl.Collator().compare;

/** Tells whether two of the entries have a file's name. */
function namesakesIn(entries: { path: string }[]): (file: string) => boolean {
  const counts = new Map<string, number>();
  for (const name of entries.map((entry) => path.basename(entry.path)))
    counts.set(name, (counts.get(name) ?? 0) + 1);
  return (file) => counts.get(path.basename(file)) !== 1;
}

export function modelNodes(entries: ModelEntry[], shorten: Shorten): Node[] {
  const hasNamesake = namesakesIn(entries);
  return entries.map((entry) => ({
    // A row that first had no children would stay shut when they came.
    id: JSON.stringify(['model', entry.path, entry.result !== undefined]),
    row: modelRow(entry, shorten(entry.path), hasNamesake(entry.path)),
    file: entry.path,
  }));
}

export function libraryNodes(entries: Entry[], shorten: Shorten): Node[] {
  const hasNamesake = namesakesIn(entries);
  return entries
    .map((entry) => {
      const row = libraryRow(entry, shorten(entry.path), hasNamesake(entry.path), shorten);
      // A new id opens the row afresh when a library goes from offered to loaded or to failed.
      const status = entry.inspection?.library.status ?? 'unread';
      return { id: JSON.stringify([entry.path, status, row.collapsed]), row, file: entry.path };
    })
    .sort((a, b) => byName(a.row.label, b.row.label) || byName(a.id, b.id));
}

/** Gives `shown` the latest rows, and tells which changed. Undefined if nodes came, went or moved. */
export function updateInPlace(shown: Node[], latest: Node[]): Node[] | undefined {
  const idsOf = (nodes: Node[]) => nodes.map(({ id }) => id);
  if (!isDeepStrictEqual(idsOf(shown), idsOf(latest))) return undefined;
  return shown.filter((node, index) => {
    const { row } = node;
    Object.assign(node, latest[index]);
    return !isDeepStrictEqual(row, node.row);
  });
}

export function childrenOf(parent: Node): Node[] {
  const seen = new Map<string, number>();
  return (parent.row.children ?? []).map((row) => {
    // Overloads share a label.
    const repeat = seen.get(row.label) ?? 0;
    seen.set(row.label, repeat + 1);
    return { id: parent.id + JSON.stringify([row.label, repeat, row.phase]), row, parent };
  });
}
