import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { defaultTimeoutSeconds, tritonApiForm } from '../data/settings';
import { fileKind } from '../engine';
import { withRuleOptions } from './rule-options';

/** For a flag that may be given several times. */
export const collect = (text: string, earlier: string[] = []) => [...earlier, text];

export function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0)) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return value;
}

export function addFolder(folder: string, earlier: string[] = []): string[] {
  if (fileKind(folder) !== 'folder') {
    throw new InvalidArgumentError('There is no such folder.');
  }
  return [...earlier, path.resolve(folder)];
}

function addSetting(
  text: string,
  earlier: Record<string, string> | undefined,
): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name]: value };
}

function tritonApi(text: string): string {
  if (tritonApiForm.test(text)) return text;
  throw new InvalidArgumentError("Give the version of the server's backend API, such as 1.19.");
}

export function withSearchPathOption(command: Command): Command {
  return command.option(
    '--search-path <folder>',
    'also look here for dependencies (repeatable)',
    addFolder,
  );
}

export function withLoadOptions(command: Command): Command {
  return withSearchPathOption(withRuleOptions(command))
    .option(
      '--runtime <path>',
      "a libonnxruntime, or a release's or environment's folder",
      (file) => path.resolve(file),
    )
    .option('--torch <path>', 'a Python environment, torch package or libtorch folder', (folder) =>
      path.resolve(folder),
    )
    .option(
      '--backend-config <name=value>',
      'a setting for a Triton backend (repeatable)',
      addSetting,
    )
    .option('--triton-api <1.N>', "your Triton server's backend API version", tritonApi)
    .option(
      '--timeout <seconds>',
      `how long a library may take (default: ${defaultTimeoutSeconds})`,
      seconds,
    )
    .option(
      '--entry <name>',
      'the function that registers ONNX Runtime operators, if not RegisterCustomOps',
    );
}

export const againstOption = () =>
  new Option(
    '--against <runtime>',
    'do it again on this runtime, a file or a folder (repeatable)',
  ).argParser((file, earlier: string[] | undefined) => collect(path.resolve(file), earlier));
