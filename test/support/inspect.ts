import { afterAll } from 'vitest';
import { createInspector } from '../../src/engine/inspector';
import { libraryJson } from '../../src/report/json';

export const inspector = createInspector();
afterAll(() => inspector.dispose());

/** Inspects a library, or the promise of one. */
export async function inspect(library, settings = {}, signal = undefined) {
  return inspector.inspect(await library, settings, signal);
}

/** A library's operators, as `--format json` gives them. */
export const operatorsOf = (library) => libraryJson(library).operators;

export const names = (list) => list.map(({ name }) => name);

/** The findings that would fail a run. */
export const alarms = (findings) => findings.filter(({ severity }) => severity !== 'info');
