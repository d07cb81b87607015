import { defineConfig } from 'vitest/config';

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
      { extends: true, test: { name: 'editor', include: [inEditor], retry: 1 } },
    ],
  },
});
