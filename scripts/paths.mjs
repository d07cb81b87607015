import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const cacheFolder = path.join(
  process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'),
  'opvet-dev',
);

/** Holds the conda-forge tools, which are large and so are shared between clones. */
export const toolsFolder = process.env.OPVET_TOOLS ?? cacheFolder;

/** Holds the tests' compiled fixtures. */
export const fixtureCache = process.env.OPVET_FIXTURE_CACHE ?? path.join(cacheFolder, 'fixtures');

/** What VS Code shows of the extension, in place of the README. It drops a relative link or picture. */
export const extensionPage = 'media/extension-page.md';
