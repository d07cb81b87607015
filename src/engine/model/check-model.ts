// Holds a model against libraries that have been listed. It runs nothing.
import { resolve } from 'node:path';
import type { Library } from '../../data/library';
import { qualifiedName } from '../../data/model-check';
import type { ModelCheck, ModelEvidence, NeededOperator } from '../../data/model-check';
import type { LoadSettings, RuleSettings } from '../../data/settings';
import { withModel } from '../../onnx/model-file';
import { judge } from '../../rules';
import { defaultProvider } from '../../runtimes/onnxruntime/abi';
import { loadBuiltIns } from '../../runtimes/onnxruntime/built-ins';
import { releaseOf } from '../../runtimes/onnxruntime/release';
import { findRuntime } from '../load/runtime-search';
import { byUsefulness, registryOf, sharedDomainsOf } from './registry';
import { survey } from './survey';

export interface ModelOptions {
  /** The session's execution providers, besides the CPU's, which every session has. */
  providers?: string[];
  /** A sentence on why no library may be loaded. What one might supply is then left unchecked. */
  withheld?: string;
  /** Where to look for the user's runtime, of which only the release is read. */
  loading?: LoadSettings;
  rules?: RuleSettings;
  signal?: AbortSignal;
}

/** `CUDA` stands for `CUDAExecutionProvider`. A plugin provider's name may have no such ending. */
function providersOf(named: string[], libraries: Library[]): string[] {
  const short = (name: string) => name.toLowerCase().replace(/executionprovider$/, '');
  const registered = libraries.flatMap(({ operators }) =>
    operators.flatMap((operator) => ('provider' in operator ? operator.provider : [])),
  );
  const spell = (name: string) =>
    [defaultProvider, ...registered].find((each) => short(each) === short(name)) ?? name;
  return [...new Set([...named.map(spell), defaultProvider])];
}

function notesOn(operators: NeededOperator[]): string[] {
  const untyped = operators.filter(({ untypedNodes }) => untypedNodes > 0).map(qualifiedName);
  if (untyped.length === 0) return [];
  const names = untyped.slice(0, 5).join(', ') + (untyped.length > 5 ? ' and more' : '');
  return [
    `Some input types of ${names} are not in the model, and were not compared. ONNX shape inference adds them.`,
  ];
}

/** False while a model is still being written. */
export function isWholeModel(path: string): Promise<boolean> {
  return withModel(path, () => Promise.resolve(true)).catch(() => false);
}

/** Throws an InputError for a file that is no model. */
export async function checkModel(
  path: string,
  libraries: Library[],
  { providers = [], withheld, loading, rules, signal }: ModelOptions = {},
): Promise<ModelCheck> {
  const loaded = libraries.filter(({ status }) => status === 'loaded');
  const sharedDomains = sharedDomainsOf(loaded);
  const runtime = loading && (await findRuntime([], loading));
  const supply = {
    builtIns: await loadBuiltIns(),
    providers: providersOf(providers, loaded),
    runtime: runtime && releaseOf(runtime.linkage.definedVersions),
    withheld,
  };

  const { nodes, operators } = await withModel(path, async (file) => {
    const against = (order: Library[]) =>
      survey(file, { ...supply, registry: registryOf(order) }, signal);
    const first = await against(loaded);
    // Of two builds of one plugin, the one that has all that is needed should supply it all.
    return sharedDomains.length > 0 ? against(byUsefulness(loaded, first.operators)) : first;
  });

  const model = { path: resolve(path), nodes, operators, notes: notesOn(operators) };
  const evidence: ModelEvidence = {
    model,
    loaded: loaded.map((library) => library.path),
    unloaded: libraries
      .filter(({ status }) => status !== 'loaded')
      .filter(({ kind }) => kind.startsWith('ort-') || kind === 'unknown')
      .map((library) => library.path),
    knowsProviders: providers.length > 0,
    sharedDomains,
  };
  return { model, findings: judge((rule) => rule.model?.(evidence), rules) };
}
