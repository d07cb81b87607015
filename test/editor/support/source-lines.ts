import { readFileSync } from 'node:fs';
import { registrationRows } from '../../../src/editor/libraries/operator-rows';
import { fileKind, operatorSearch } from '../../../src/engine';

const findFile = (named) => (fileKind(named) ? named : undefined);
const withChildren = (row) => [row, ...(row.children ?? []).flatMap(withChildren)];

/** For each row that can be clicked, its label and the text of the lines that it leads to. */
export async function clickedLines({ library }, options = {}) {
  const { findSource } = await operatorSearch();
  const rows = registrationRows(library)
    .flatMap(withChildren)
    .filter(({ click }) => click);
  const textOf = ({ path, line }) => readFileSync(path, 'utf8').split('\n')[line - 1].trim();
  return Promise.all(
    rows.map(async ({ label, click }) => {
      const places = await findSource(click.argument, library, {
        folders: [],
        findFile,
        ...options,
      });
      return [label, ...places.map(textOf)];
    }),
  );
}
