// Reproduces an incident, or all four: first the faulty build, then the fixed one.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { incidents } from './incidents.mjs';
import { installAndBuild, showOpvet } from './prepare.mjs';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(incidents);
if (!names.every((name) => Object.hasOwn(incidents, name))) {
  console.error(`The incidents are ${Object.keys(incidents).join(', ')}.`);
  process.exit(2);
}

installAndBuild();
const folder = mkdtempSync(path.join(tmpdir(), 'opvet-incident-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
for (const name of names) {
  for (const [build, flags] of Object.entries({ faulty: ['-DFAULTY'], fixed: [] })) {
    console.log(`\n━━ ${name}, ${build}`);
    showOpvet(...(await incidents[name](folder, flags)));
  }
}
