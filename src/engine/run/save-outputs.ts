// Saves outputs as .npy files, and replaces nothing unasked.
import { mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { rmdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Case } from '../../data/case';
import { InputError, messageOf } from '../../data/input-error';
import type { SkippedFile } from '../../data/report';
import type { RunResult } from '../../data/run';
import type { Tensor } from '../../data/tensor';
import { writeNpy } from '../../tensors/npy';
import { parseSpec } from '../../tensors/spec-syntax';
import { fileKind, isLink } from '../files/file-kind';
import { isAmong } from '../files/output-file';
import { listOf } from './nearest-name';
import { orNothing } from './overloads';
import type { RunAsk } from './run-ask';

const asidePrefix = '.opvet-';
const longestPart = 60;
/** Windows takes these for devices, whatever follows their first dot. */
const deviceName = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

/** A name from a model or a case may hold anything, such as `../`. */
function safePart(text: string): string {
  const part = text
    .replace(/[^\w-]+/g, '_')
    .replace(/^[_-]+|_+$/g, '')
    .slice(0, longestPart);
  return deviceName.test(part) ? `${part}_` : part || 'output';
}

function filesOf(runs: RunResult[]): [name: string, tensor: Tensor][] {
  const hasSeveralLibraries = new Set(runs.map(({ library }) => library)).size > 1;
  // Some file systems do not tell upper case from lower.
  const taken = new Map<string, number>();
  return runs.flatMap((run) =>
    run.outputs.flatMap((output): [string, Tensor][] => {
      if (!output.tensor) return [];
      const stem = [
        hasSeveralLibraries ? path.parse(run.library).name : undefined,
        run.case,
        output.name,
      ]
        .flatMap((part) => (part === undefined ? [] : safePart(part)))
        .join('.');
      const count = (taken.get(stem.toLowerCase()) ?? 0) + 1;
      taken.set(stem.toLowerCase(), count);
      return [[`${stem}${count > 1 ? `~${count}` : ''}.npy`, output.tensor]];
    }),
  );
}

function holdsOtherData(file: string, fresh: string): boolean {
  if (fileKind(file) !== 'file') return fileKind(file) !== undefined || isLink(file);
  if (statSync(file).size !== statSync(fresh).size) return true;
  return !readFileSync(file).equals(readFileSync(fresh));
}

/** The tensor files that cases and flags name. */
export function tensorFilesOf(cases: Case[], { inputs, expect }: RunAsk): string[] {
  const filesIn = (specs: unknown[], folder: string) =>
    specs.flatMap((spec) => {
      const parsed = typeof spec === 'string' ? orNothing(() => parseSpec(spec)) : undefined;
      return parsed?.form === 'file' ? path.resolve(folder, parsed.file) : [];
    });
  // A model's tensor may follow its name and `=`, which a name or a path can hold too.
  const typed = [...inputs, ...expect].flatMap((text) =>
    text.split('=').map((_, index, parts) => parts.slice(index).join('=')),
  );
  return [
    ...filesIn(typed, '.'),
    ...cases.flatMap((each) => filesIn([...each.inputs, ...(each.expect ?? [])], each.folder)),
  ];
}

/** Throws an InputError unless the folder, or the nearest above it that exists, can be written. */
export function checkSaveFolder(folder: string): void {
  if (folder === '' || (fileKind(folder) ?? 'folder') !== 'folder')
    throw new InputError(`Cannot save in "${folder}", which is not a folder.`);
  let nearest = path.resolve(folder);
  while (!fileKind(nearest) && !isLink(nearest) && nearest !== path.dirname(nearest))
    nearest = path.dirname(nearest);
  try {
    rmdirSync(mkdtempSync(path.join(nearest, asidePrefix)));
  } catch (error) {
    throw new InputError(`Cannot save in ${folder}: ${messageOf(error)}`);
  }
}

function checkClashes(clashes: string[], folder: string, mayReplace: boolean, inputs: string[]) {
  const read = clashes.filter((name) => isAmong(path.join(folder, name), inputs));
  if (read.length > 0)
    throw new InputError(
      `Nothing was saved, because this run reads ${listOf(read)} in ${folder}, which would be lost. Name another folder.`,
    );
  if (clashes.length > 0 && !mayReplace)
    throw new InputError(
      `Nothing was saved, because ${folder} already has other data in ${listOf(clashes)}. Name another folder, or add --overwrite.`,
    );
}

function unsavable(runs: RunResult[]): SkippedFile[] {
  return runs.flatMap(({ library, operator, outputs }) =>
    outputs
      .filter(({ tensor }) => !tensor)
      .map(({ name }) => ({
        path: library,
        reason: `"${name}" of ${operator} was not saved: it was not made, or is no tensor.`,
      })),
  );
}

/** Each file is written aside first, so a failure leaves the old ones whole. `inputs` are never replaced. */
export function saveOutputs(
  runs: RunResult[],
  folder: string,
  mayReplace: boolean,
  inputs: string[],
): { saved: string[]; skipped: SkippedFile[] } {
  const files = filesOf(runs);
  let aside: string | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    const fresh = (aside = mkdtempSync(path.join(folder, asidePrefix)));
    for (const [name, tensor] of files) writeNpy(path.join(fresh, name), tensor);
    const names = files.map(([name]) => name);
    const clashes = names.filter((name) =>
      holdsOtherData(path.join(folder, name), path.join(fresh, name)),
    );
    checkClashes(clashes, folder, mayReplace, inputs);
    for (const name of names) renameSync(path.join(fresh, name), path.join(folder, name));
    return { saved: names.map((name) => path.resolve(folder, name)), skipped: unsavable(runs) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot save in ${folder}: ${messageOf(error)}`);
  } finally {
    if (aside !== undefined) rmSync(aside, { recursive: true, force: true });
  }
}
