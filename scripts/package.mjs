// Builds and writes this platform's .vsix: node scripts/package.mjs [--no-build] [output path]
import { createVSIX } from '@vscode/vsce';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root } from './paths.mjs';

const { values, positionals } = parseArgs({
  options: { 'no-build': { type: 'boolean' } },
  allowPositionals: true,
});
if (!values['no-build']) await import('./build.mjs');

// koffi's binary ties the package to one platform.
const target = `${process.platform}-${process.arch}`;
const { name, version } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));

await createVSIX({
  cwd: root,
  packagePath: path.resolve(positionals[0] ?? path.join(root, `${name}-${target}-${version}.vsix`)),
  target,
  // The bundles in dist/ hold every dependency.
  dependencies: false,
  // With no repository to point them at, the README's links stay relative.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
