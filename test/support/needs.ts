import { describe, test } from 'vitest';

/**
 * A suite that needs outside parts, given as name to path. If one is missing, the suite is skipped
 * under a title that names it.
 */
export function describeWith(parts, title, body) {
  const missing = Object.keys(parts).filter((name) => !parts[name]);
  if (missing.length === 0) describe(title, body);
  else test.skip(`${title} (needs ${missing.join(' and ')})`);
}
