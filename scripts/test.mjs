// Installs what the tests need and runs them: node scripts/test.mjs [--tier NAME] [vitest's arguments]
import { installAndBuild, run } from './prepare.mjs';
import { tiers } from './tiers.mjs';
import { installTool } from './tools.mjs';

const args = process.argv.slice(2);
const chosen = args[0] === '--tier' ? args.splice(0, 2).slice(1) : Object.keys(tiers);
if (chosen.length === 0 || !chosen.every((tier) => Object.hasOwn(tiers, tier))) {
  console.error(`The tiers are ${Object.keys(tiers).join(', ')}.`);
  process.exit(2);
}

installAndBuild();
for (const name of chosen.flatMap((tier) => tiers[tier].tools)) installTool(name);

// A project of the caller's, such as one editor, would otherwise be added to the tier's.
const namesProject = args.some((arg) => arg.startsWith('--project'));
const projects = namesProject ? [] : chosen.map((tier) => `--project=${tier}*`);
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...projects, ...args]);
