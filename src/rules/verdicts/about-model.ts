import path from 'node:path';
import type { Severity } from '../../data/finding';
import type { Candidate, Miss, ModelEvidence, NeededOperator } from '../../data/model-check';
import { withCommas } from '../../data/numbers';
import { qualifiedName } from '../../data/operator';
import type { Verdict } from '../rule';

/** A verdict on a model, which points at the libraries that its misses name. */
export function aboutModel(
  { model }: ModelEvidence,
  about: string,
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
  return { about, severity, message, location: { path: model.path }, related };
}

/** The same for one operator that the model needs. */
export function aboutNeed(
  evidence: ModelEvidence,
  needed: NeededOperator,
  fault: string,
  severity: Severity,
  message: string,
  misses?: Miss[],
): Verdict {
  const operator = qualifiedName(needed);
  return { ...aboutModel(evidence, `${fault}:${operator}`, severity, message, misses), operator };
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
