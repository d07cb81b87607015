// Copies of Node that have what sets the desktop editor's executable apart.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { findTool } from '../../scripts/tools.mjs';
import { cli } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { scratchFolder } from '../support/scratch';

export const imitationParts = {
  'conda-forge patchelf': findTool('patchelf'),
  'conda-forge glibc-2.28': findTool('glibc-2.28'),
};

/** Electron names itself, and gives its crash reporter to a child that is spelled as it is. */
const disguise = `
  process.versions.electron = '35.0.0';
  const { prototype } = require('node:child_process').ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    if (options.file === process.execPath) options.envPairs.push('CRASHDUMP_SIGNAL_FD=3', 'CRASHPAD_HANDLER_PID=1');
    return spawn.call(this, options);
  };`;

function patchedNode(folder, ...patches) {
  const file = path.join(folder, 'code');
  copyFileSync(process.execPath, file);
  const patchelf = path.join(imitationParts['conda-forge patchelf'], 'bin/patchelf');
  for (const patch of patches) execFileSync(patchelf, [...patch, file]);
  return file;
}

/** It runs on an old glibc, and on a C++ library that is content with that. */
export function snap() {
  const glibc = path.join(
    imitationParts['conda-forge glibc-2.28'],
    'x86_64-conda-linux-gnu/sysroot/lib64',
  );
  const cxx = path.join(imitationParts['conda-forge patchelf'], 'lib');
  // In any other order, patchelf leaves a Node that crashes.
  return patchedNode(
    scratchFolder(),
    ['--force-rpath', '--set-rpath', `${glibc}:${cxx}`],
    ['--set-interpreter', path.join(glibc, 'ld-linux-x86-64.so.2')],
  );
}

export const namedLibrary = (source, name, folder) =>
  compileLibrary(source, { name, folder, flags: [`-Wl,-soname,${name}`] });

/** It starts with a libpng, as GTK does, and with ffmpeg. */
export async function withStartUpLibraries() {
  const folder = scratchFolder();
  await namedLibrary('int png_old(void) { return 0; }', 'libpng16.so.16', folder);
  await namedLibrary(
    'const char *avcodec_configuration(void) { return "Editors"; }',
    'libffmpeg.so',
    folder,
  );
  return patchedNode(
    folder,
    ['--add-needed', 'libpng16.so.16', '--add-needed', 'libffmpeg.so'],
    ['--set-rpath', '$ORIGIN'],
  );
}

/** Runs the command line in `editor`, with no variable but those given. */
export function opvetIn(editor, [command, ...args], { env = {}, home = scratchFolder() } = {}) {
  const preload = path.join(scratchFolder({ 'electron.cjs': disguise }), 'electron.cjs');
  const { status, stdout, stderr } = spawnSync(
    editor,
    ['--require', preload, cli, command, '--format', 'json', ...args],
    { encoding: 'utf8', cwd: home, env: { HOME: home, PATH: '', ...env } },
  );
  return { exit: status, stderr, ...(stdout && JSON.parse(stdout)) };
}

export const withPlainNode = { env: { PATH: path.dirname(process.execPath) } };
