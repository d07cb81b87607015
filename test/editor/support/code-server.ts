// A real VS Code server with the packaged extension installed.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { root } from '../../../scripts/paths.mjs';
import { editors, findTool } from '../../../scripts/tools.mjs';
import { scratchFolder } from '../../support/scratch';

const run = promisify(execFile);
const prefix = findTool(editors[inject('editor')]);

/** What an editor suite needs, for `describeWith`. */
export const editorParts = {
  'code-server': prefix,
  chromium: spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout?.trim(),
};

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
  'terminal.integrated.gpuAcceleration': 'off',
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.quickSuggestions': { other: 'off' },
};

let packaged;

/** Packages dist/ as it stands. Building here would rewrite it under other test files. */
export function packageExtension() {
  const vsix = path.join(scratchFolder(), 'opvet.vsix');
  const script = path.join(root, 'scripts', 'package.mjs');
  return (packaged ??= run(process.execPath, [script, '--no-build', vsix]).then(() => vsix));
}

export async function startCodeServer({ trusted = true, settings = {}, keybindings = [] }) {
  const home = scratchFolder({
    'data/User/settings.json': JSON.stringify({ ...quietSettings, ...settings }),
    'data/User/keybindings.json': JSON.stringify(keybindings),
  });
  // The code-server wrapper splits arguments and does not exec, so it is passed over.
  const node = path.join(prefix, 'bin', 'node');
  const common = [
    path.join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--config', path.join(home, 'config.yaml')],
    ...['--user-data-dir', path.join(home, 'data')],
    ...['--extensions-dir', path.join(home, 'extensions')],
  ];
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, EXTENSIONS_GALLERY: '{}' };
  await run(node, [...common, '--install-extension', await packageExtension()], { env });

  const flags = [
    ...['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--ignore-last-opened'],
    ...['--disable-telemetry', '--disable-update-check', '--disable-proxy'],
    '--disable-getting-started-override',
    ...(trusted ? ['--disable-workspace-trust'] : []),
  ];
  const server = spawn(node, [...common, ...flags], { env, detached: true, stdio: 'pipe' });
  const exited = once(server, 'exit');

  function kill() {
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
  process.once('exit', kill);

  const url = await new Promise((resolve, reject) => {
    let output = '';
    const listen = (chunk) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec((output += chunk))?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', listen);
    server.stderr.on('data', listen);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });

  return {
    url,
    storage: path.join(home, 'data/User/globalStorage/opvet.opvet'),
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
