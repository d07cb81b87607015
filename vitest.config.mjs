import { defineConfig } from 'vitest/config';
import { editors } from './scripts/tools.mjs';

const inEditor = 'test/**/*.editor.test.ts';

export default defineConfig({
  test: {
    reporters: ['default', './test/support/skip-reporter.ts'],
    env: { ORT_DISABLE_TELEMETRY: '1' },
    // Tests compile plugins and start editors. These limits only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: { name: 'engine', include: ['test/**/*.test.ts'], exclude: [inEditor] },
      },
      // A busy editor can drop a click or a toast. The report marks a test that needed its retry.
      ...Object.keys(editors).map((name) => ({
        extends: true,
        test: { name, include: [inEditor], retry: 1, provide: { editor: name } },
      })),
    ],
  },
});
