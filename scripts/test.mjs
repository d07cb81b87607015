// Installs what the tests need and runs them. Arguments go to vitest.
import { installAndBuild, run } from './prepare.mjs';
import { installTool, testTools } from './tools.mjs';

installAndBuild();
for (const name of testTools) installTool(name);
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]);
