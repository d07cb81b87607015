// A real VS Code server with the packaged extension installed.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { editors, findTool } from '../../../scripts/tools.mjs';
import { oncePerRun } from '../../support/once-per-run';
import { scratchFolder } from '../../support/scratch';
import { vsixFor } from '../../support/vsix';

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
  // A webview or a terminal takes the focus some time after it opens, which would close a quick pick.
  'workbench.quickOpen.closeOnFocusLost': false,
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

/** The program, arguments and environment of a code-server that keeps its files in `home`. */
function commandIn(home) {
  return {
    // The code-server wrapper splits arguments and does not exec, so it is passed over.
    node: path.join(prefix, 'bin', 'node'),
    common: [
      path.join(prefix, 'share/code-server/out/node/entry.js'),
      ...['--config', path.join(home, 'config.yaml')],
      ...['--user-data-dir', path.join(home, 'data')],
      ...['--extensions-dir', path.join(home, 'extensions')],
    ],
    env: {
      PATH: process.env.PATH,
      HOME: home,
      TMPDIR: home,
      EXTENSIONS_GALLERY: '{}',
      ORT_DISABLE_TELEMETRY: '1',
    },
  };
}

/** Each editor installs the package once, and every suite gets a copy of the result. */
async function addExtension(home) {
  const installed = await oncePerRun(inject('editor'), async (folder) => {
    const { node, common, env } = commandIn(folder);
    await run(node, [...common, '--install-extension', await vsixFor()], { env });
  });
  cpSync(path.join(installed, 'extensions'), path.join(home, 'extensions'), { recursive: true });
}

export async function startCodeServer({ trusted = true, settings = {}, keybindings = [] }) {
  const home = scratchFolder({
    'data/User/settings.json': JSON.stringify({ ...quietSettings, ...settings }),
    'data/User/keybindings.json': JSON.stringify(keybindings),
  });
  await addExtension(home);

  const { node, common, env } = commandIn(home);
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
