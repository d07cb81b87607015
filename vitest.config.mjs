import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { tiers } from './scripts/tiers.mjs';
import { editors } from './scripts/tools.mjs';

/** A tier is one project, except that the editor tier is one for each version of VS Code. */
function projectsOf([tier, { files }], index) {
  const earlierTiers = Object.values(tiers).slice(0, index);
  const project = (name, provide) => ({
    test: {
      name,
      include: files,
      exclude: earlierTiers.flatMap((earlier) => earlier.files),
      provide: { tier, ...provide },
      env: { ORT_DISABLE_TELEMETRY: '1' },
      // Tests compile plugins and start editors. These limits only catch a hang.
      testTimeout: 120_000,
      hookTimeout: 300_000,
    },
  });
  if (tier !== 'editor') return project(tier);
  return Object.keys(editors).map((editor) => project(editor, { editor }));
}

export default defineConfig({
  test: {
    reporters: ['default', './test/support/summary-reporter.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // The default leaves a core idle. The extra worker fills in while a test waits for a deadline.
    maxWorkers: availableParallelism() + 1,
    projects: Object.entries(tiers).flatMap(projectsOf),
  },
});
