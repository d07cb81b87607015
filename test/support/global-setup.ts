import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { trimCache } from '../../scripts/object-cache.mjs';
import { fixtureCache, toolsFolder } from '../../scripts/paths.mjs';

/** Gives the run a folder for `oncePerRun`. What it returns is called when the run ends. */
export default function setUp({ provide }) {
  const runFolder = realpathSync(mkdtempSync(path.join(tmpdir(), 'test-opvet-run-')));
  // No test meets the user's cache. The tools and the fixtures stay where they are.
  Object.assign(process.env, {
    XDG_CACHE_HOME: path.join(runFolder, 'user-cache'),
    OPVET_TOOLS: toolsFolder,
    OPVET_FIXTURE_CACHE: fixtureCache,
  });
  provide('runFolder', runFolder);
  return async () => {
    rmSync(runFolder, { recursive: true, force: true });
    await trimCache(fixtureCache);
  };
}
