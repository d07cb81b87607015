import { describe, inject, test } from 'vitest';
import { npmRuntime } from './runtimes';

/**
 * A suite that needs outside parts, given as name to path. If one is missing, the suite is skipped
 * under a title that names it.
 */
export function describeWith(parts, title, body) {
  const names = Object.keys(parts);
  const beyondNpm = names.filter((name) => parts[name] !== npmRuntime);
  if (inject('tier') === 'quick' && beyondNpm.length > 0)
    throw new Error(
      `"${title}" needs ${beyondNpm.join(' and ')}, so it cannot be in the quick tier. See docs/testing.md.`,
    );

  const missing = names.filter((name) => !parts[name]);
  if (missing.length === 0) describe(title, body);
  else test.skip(`${title} (needs ${missing.join(' and ')})`);
}
