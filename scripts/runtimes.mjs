// The runtimes that Opvet has, as their folders show them.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { root } from './paths.mjs';

export const runtimeNames = readdirSync(path.join(root, 'src/runtimes'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);
