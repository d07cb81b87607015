import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';

type Includes = Map<string, string[]>;

/** What each module includes. `x.c` and `x.h` are one module. */
function includesIn(folder: string): Includes {
  const includes: Includes = new Map();
  for (const file of readdirSync(folder)) {
    const { name } = path.parse(file);
    const lines = readFileSync(path.join(folder, file), 'utf8').matchAll(/#\s*include "(.+)\.h"/g);
    const others = Array.from(lines, (match) => match[1]).filter((other) => other !== name);
    includes.set(name, [...(includes.get(name) ?? []), ...others]);
  }
  return includes;
}

function cycleIn(includes: Includes, trail: string[] = []): string | undefined {
  const last = trail.at(-1);
  for (const next of last ? (includes.get(last) ?? []) : includes.keys()) {
    if (trail.includes(next)) return [...trail.slice(trail.indexOf(next)), next].join(' -> ');
    const cycle = cycleIn(includes, [...trail, next]);
    if (cycle) return cycle;
  }
  return undefined;
}

const observer = includesIn(path.join(root, 'src/observer'));

test("the observer's modules include each other in no cycle", () => {
  expect(cycleIn(observer)).toBeUndefined();
});

test('a cycle is found and named', () => {
  expect(cycleIn(new Map([...observer, ['modules', ['stack']]]))).toMatch(/modules -> stack/);
});
