// Where a plain Node may be, best first. Nothing is run.
import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileKind } from '../../files/file-kind';

export interface NodePlace {
  file: string;
  /** To follow the path in a sentence. */
  origin: string;
}

const isWindows = process.platform === 'win32';
const fileName = isWindows ? 'node.exe' : 'node';
const programs = isWindows ? '' : 'bin';

const under = (base: string | undefined, ...parts: string[]) => base && path.join(base, ...parts);

/** A relative folder would run whatever the project holds under that name. */
const absolute = (folders: (string | undefined)[]) =>
  folders.flatMap((folder) => (folder && path.isAbsolute(folder) ? folder : []));

function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function newestFirst(folder: string): string[] {
  return orNone(() => readdirSync(folder))
    .sort((first, second) => second.localeCompare(first, 'en', { numeric: true }))
    .map((name) => path.join(folder, name));
}

/** For each manager: the folders that may be its own, where those keep the releases, and where a release keeps Node. */
function versionManagers(home: string) {
  const { env } = process;
  // The snap points XDG_DATA_HOME at a folder of its own.
  const data = [env.XDG_DATA_HOME, under(home, '.local/share'), env.LOCALAPPDATA, env.APPDATA];
  const inData = (name: string) => data.map((folder) => under(folder, name));
  const fnm = ['.fnm', 'Library/Application Support/fnm'].map((name) => under(home, name));
  // prettier-ignore
  return [
    { name: 'nvm', homes: [env.NVM_DIR, under(home, '.nvm'), under(home, '.config/nvm')], releases: 'versions/node' },
    { name: 'nvm', homes: [env.NVM_HOME], releases: '' },
    { name: 'fnm', homes: [env.FNM_DIR, ...inData('fnm'), ...fnm], releases: 'node-versions', inner: 'installation' },
    { name: 'Volta', homes: [env.VOLTA_HOME, under(home, '.volta'), under(env.LOCALAPPDATA, 'Volta')], releases: 'tools/image/node' },
    { name: 'asdf', homes: [env.ASDF_DATA_DIR, under(home, '.asdf')], releases: 'installs/nodejs' },
    { name: 'mise', homes: [env.MISE_DATA_DIR, ...inData('mise')], releases: 'installs/node' },
    { name: 'nodenv', homes: [env.NODENV_ROOT, under(home, '.nodenv')], releases: 'versions' },
    { name: 'n', homes: [env.N_PREFIX, under(home, 'n')], releases: 'n/versions/node' },
  ];
}

function condaEnvironments(home: string): string[] {
  const { CONDA_PREFIX, MAMBA_ROOT_PREFIX } = process.env;
  const usual = ['miniforge3', 'miniconda3', 'anaconda3', 'micromamba'];
  const roots = absolute([MAMBA_ROOT_PREFIX, ...usual.map((name) => under(home, name))]);
  const list = path.join(home, '.conda/environments.txt');
  return absolute([
    CONDA_PREFIX,
    ...orNone(() => readFileSync(list, 'utf8').split(/\r?\n/)),
    ...roots.flatMap((root) => [root, ...newestFirst(path.join(root, 'envs'))]),
  ]);
}

function* folders(): Generator<[folder: string, origin: string]> {
  for (const folder of absolute((process.env.PATH ?? '').split(path.delimiter)))
    yield [folder, 'found on PATH'];
  const home = homedir();
  for (const { name, homes, releases, inner = '' } of versionManagers(home)) {
    for (const release of absolute(homes).flatMap((each) => newestFirst(path.join(each, releases))))
      yield [path.join(release, inner, programs), `installed by ${name}`];
  }
  for (const prefix of condaEnvironments(home))
    yield [path.join(prefix, programs), 'installed by conda'];
}

export function* nodePlaces(): Generator<NodePlace> {
  for (const [folder, origin] of folders()) {
    const file = path.join(folder, fileName);
    if (fileKind(file) === 'file') yield { file, origin };
  }
}
