// The files that `--output` and `--save` name.
import { accessSync, constants, readlinkSync, realpathSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { InputError, messageOf } from '../data/input-error';
import { isWithin } from '../data/paths';
import { checkOutputFile, fileKind, isAmong, isLink, realFolder } from '../engine';

interface FileFlags {
  output?: string;
  save?: string;
  config?: string | false;
  model?: string | string[];
  cases?: string[];
}

const standardInput = 0;
const standardOutputs = [1, 2];
const writingReport = 'write the report';

function inputsOf(command: Command): (string | number)[] {
  const { config, model, cases } = command.opts<FileFlags>();
  // A traced program may take a file as `--name=file`.
  const words = command.args.flatMap((word) => [word, word.replace(/^[^=]*=/, '')]);
  return [...words, ...[config, model, cases].flat().flatMap((each) => each || []), standardInput];
}

/** Where a file is, or would be made. Its links do not loop, as it is known to be writable. */
function placeOf(file: string): string {
  const folder = path.resolve(realFolder(path.dirname(file)));
  return isLink(file)
    ? placeOf(path.resolve(folder, readlinkSync(file)))
    : path.join(folder, path.basename(file));
}

function checkTraceFile(save: string, output: string | undefined, inputs: (string | number)[]) {
  checkOutputFile(save, 'save the trace', inputs);
  if (fileKind(save) === 'other') return;
  if (output !== undefined && placeOf(output) === placeOf(save))
    throw new InputError(`--output and --save both name ${save}. Give each its own file.`);
  try {
    // An earlier trace is replaced by a draft that is written beside it.
    accessSync(path.dirname(placeOf(save)), constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot save the trace to ${save}: ${messageOf(error)}`);
  }
}

/** `run --save` makes its folder, in which the report may lie. */
function awaitsFolder(output: string, saveFolder: string): boolean {
  if (isWithin(path.resolve(output), path.resolve(saveFolder)))
    throw new InputError(`--save needs ${output} as a folder. Give --output another name.`);
  const folder = path.resolve(path.dirname(output));
  return !fileKind(folder) && isWithin(folder, path.resolve(saveFolder));
}

/** Throws an InputError, before the command does anything, if its result would be lost or destroy something. */
export function checkOutputFiles(command: Command): void {
  const { output, save } = command.opts<FileFlags>();
  if (output === undefined && save === undefined) return;
  const inputs = inputsOf(command);
  const savesFolder = save !== undefined && command.name() === 'run';
  if (output !== undefined && !(savesFolder && output !== '' && awaitsFolder(output, save)))
    checkOutputFile(output, writingReport, inputs);
  if (save !== undefined && !savesFolder) checkTraceFile(save, output, inputs);
}

export function writeReportFile(file: string, text: string): void {
  // To open /dev/stdout anew would empty the log that the shell sends it to.
  const stream = standardOutputs.find((descriptor) => isAmong(file, [descriptor]));
  // The run may have put something there.
  if (stream === undefined) checkOutputFile(file, writingReport, []);
  try {
    // A file with several names keeps its content under the others.
    if (stream === undefined && fileKind(file) === 'file' && statSync(file).nlink > 1)
      rmSync(realpathSync.native(file));
    writeFileSync(stream ?? file, text);
  } catch (error) {
    throw new InputError(`Cannot ${writingReport} to ${file}: ${messageOf(error)}`);
  }
}
