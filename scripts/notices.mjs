// The licences of the packages that end up in dist/.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './paths.mjs';

function noticeOf(folder) {
  const read = (name) => readFileSync(path.join(root, folder, name), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(path.join(root, folder))
    .filter((file) => /^licen[cs]e/i.test(file))
    .map(read);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** `inputs` are the files that were bundled, relative to the project. */
export function thirdPartyNotices(inputs) {
  const folders = new Set(
    inputs.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...folders].sort().map(noticeOf);
  return `${['Opvet includes the following software.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
