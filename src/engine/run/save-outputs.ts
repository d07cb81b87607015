// Saves outputs as .npy files, and replaces nothing unasked.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../data/input-error';
import type { RunResult } from '../../data/run';
import type { Tensor } from '../../data/tensor';
import { writeNpy } from '../../tensors/npy';
import { fileKind, isLink } from '../files/file-kind';
import { listOf } from './nearest-name';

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

export function checkSaveFolder(folder: string): void {
  if (folder === '' || (fileKind(folder) ?? 'folder') !== 'folder')
    throw new InputError(`Cannot save in "${folder}", which is not a folder.`);
}

/** Gives the files' paths. Each is written aside first, so a failure leaves the old ones whole. */
export function saveOutputs(runs: RunResult[], folder: string, mayReplace: boolean): string[] {
  const files = filesOf(runs);
  if (files.length === 0) return [];
  let aside: string | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    const fresh = (aside = mkdtempSync(path.join(folder, '.opvet-')));
    for (const [name, tensor] of files) writeNpy(path.join(fresh, name), tensor);
    const names = files.map(([name]) => name);
    const clashes = mayReplace
      ? []
      : names.filter((name) => holdsOtherData(path.join(folder, name), path.join(fresh, name)));
    if (clashes.length > 0)
      throw new InputError(
        `Nothing was saved, because ${folder} already has other data in ${listOf(clashes)}. Name another folder, or add --overwrite.`,
      );
    for (const name of names) renameSync(path.join(fresh, name), path.join(folder, name));
    return names.map((name) => path.resolve(folder, name));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot save in ${folder}: ${messageOf(error)}`);
  } finally {
    if (aside !== undefined) rmSync(aside, { recursive: true, force: true });
  }
}
