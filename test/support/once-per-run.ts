import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inject } from 'vitest';

/** Only one process can make a folder. */
function claim(folder) {
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    return false;
  }
}

/**
 * A folder that `fill` writes once for the whole run. The first test file to ask does the work, and
 * the others wait for it. None may change what is in it.
 */
export async function oncePerRun(name, fill) {
  const folder = path.join(inject('runFolder'), name);
  const outcome = `${folder}.outcome`;
  if (claim(folder)) {
    const failure = await fill(folder).then(
      () => '',
      (error) => `${name} could not be made: ${error}`,
    );
    writeFileSync(`${outcome}.draft`, failure);
    renameSync(`${outcome}.draft`, outcome);
  }
  while (!existsSync(outcome)) await sleep(100);
  const failure = readFileSync(outcome, 'utf8');
  if (failure) throw new Error(failure);
  return folder;
}
