// Retakes docs/images in a real editor. The harness lives in vitest, so the recipe runs there.
import { startVitest } from 'vitest/node';
import { root } from './paths.mjs';

await import('./build.mjs');
await startVitest('test', [], {
  root,
  config: false,
  watch: false,
  include: ['test/editor/screenshots.ts'],
  globalSetup: ['test/support/global-setup.ts'],
  provide: { editor: 'editor-1.114' },
  testTimeout: 120_000,
  hookTimeout: 300_000,
});
