import path from 'node:path';
import type { Severity } from '../../data/finding';
import { qualifiedName } from '../../data/model-check';
import type { Candidate, Miss, ModelEvidence } from '../../data/model-check';
import { withCommas } from '../../data/numbers';
import type { Verdict } from '../rule';

/** A verdict on a model, which points at the libraries that its misses name. */
export function aboutModel(
  { model }: ModelEvidence,
  severity: Severity,
  message: string,
  misses: Miss[] = [],
): Verdict {
  const candidates = new Map(
    misses.flatMap(({ nearest }) => (nearest?.library ? [[nearest.library, nearest]] : [])),
  );
  const related = [...candidates].map(([library, candidate]) => ({
    message: `Registers ${qualifiedName(candidate)}.`,
    location: { path: library },
  }));
  return { severity, message, location: { path: model.path }, related };
}

export function supplierOf({ from, library = '' }: Candidate): string {
  if (from === 'library') return path.basename(library);
  return from === 'runtime' ? 'ONNX Runtime' : "the model's function";
}

/** For example `node "a" and 2 more`. */
export function nodesOf({ nodes, places: [first] }: Miss): string {
  if (!first) return 'its nodes';
  return nodes > 1 ? `${first} and ${withCommas(nodes - 1)} more` : first;
}

export const fileNames = (paths: string[]) => paths.map((file) => path.basename(file)).join(', ');
