import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    reporters: ['default', './test/support/skip-reporter.ts'],
    env: { ORT_DISABLE_TELEMETRY: '1' },
    // Tests compile plugins and start editors. These limits only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
