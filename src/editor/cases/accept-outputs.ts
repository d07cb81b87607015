// Accept Outputs: writes a run's outputs into its case, as the expected ones.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import type { Tensor } from '../../data/tensor';
import { casesFiles, fileKind } from '../../engine';
import { savedType, writeNpy } from '../../tensors/npy';
import { specOf } from '../../tensors/spec';
import { editAndSave } from '../edit-json-file';
import { setExpected } from './case-edits';
import type { CaseFiles } from './case-files';
import { contentOf, refOf } from './case-ref';
import type { CaseRun } from './case-results';
import { expectedFile, needsFile, whyNotAccepted } from './expected-outputs';

/** The editor's copy of a file can lag behind the disk, and have another case in this one's place. */
async function indexIn(document: vscode.TextDocument, given: Case): Promise<number> {
  const { readCasesFile } = await casesFiles();
  const { cases } = readCasesFile(document.uri.fsPath, document.getText());
  const index = cases.find((each) => contentOf(each) === contentOf(given))?.index;
  if (index !== undefined) return index;
  throw new InputError(`"${given.name}" is not in the editor as it was run. Run it again first.`);
}

export async function acceptOutputs({ given, result }: CaseRun, files: CaseFiles): Promise<void> {
  const refusal = whyNotAccepted(result);
  if (refusal) throw new InputError(refusal);
  const document = await vscode.workspace.openTextDocument(refOf(given).file);
  const place = await indexIn(document, given);
  const allSpecs = files
    .all()
    .flatMap(({ cases }) => cases)
    .flatMap(({ inputs, expect = [] }) => [...inputs, ...expect]);
  const usesOf = (file: string) =>
    allSpecs.filter((spec) => typeof spec === 'string' && spec.endsWith(file)).length;

  function specFor(tensor: Tensor, index: number) {
    if (!needsFile(tensor)) return specOf(tensor, [tensor.type]);
    // A file is replaced only if this output alone uses it.
    const old = given.expect?.[index];
    const isOwn = (file: string) =>
      typeof old === 'string' && old.endsWith(file) && usesOf(file) === 1;
    const file = expectedFile(
      given,
      index,
      (each) => isOwn(each) || !fileKind(path.join(given.folder, each)),
    );
    mkdirSync(path.join(given.folder, path.dirname(file)), { recursive: true });
    writeNpy(path.join(given.folder, file), tensor);
    return savedType(tensor.type) === tensor.type ? file : `${tensor.type}:${file}`;
  }

  const expected = result.outputs.map(({ tensor }, index) =>
    tensor ? specFor(tensor, index) : null,
  );
  await editAndSave(document, setExpected(document.getText(), place, expected));
}
