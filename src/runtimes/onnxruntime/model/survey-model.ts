// Holds a model against libraries that have been listed. It runs nothing.
import { resolve } from 'node:path';
import { unknownKind } from '../../../data/library';
import type { Library } from '../../../data/library';
import { attributeNotes } from '../../../data/model-check';
import type { ModelEvidence, ModelQuery, NeededOperator } from '../../../data/model-check';
import { qualifiedName } from '../../../data/operator';
import { withModel } from '../../../onnx/model-file';
import { defaultProvider } from '../abi';
import { findRuntime } from '../find-runtime';
import { isOrtKind, ortOperatorsOf } from '../operator';
import { releaseOf } from '../release';
import { loadBuiltIns } from './built-ins';
import { byUsefulness, registryOf, sharedDomainsOf } from './registry';
import { survey } from './survey';

/** `CUDA` stands for `CUDAExecutionProvider`. A plugin provider's name may have no such ending. */
function providersOf(named: string[], libraries: Library[]): string[] {
  const short = (name: string) => name.toLowerCase().replace(/executionprovider$/, '');
  const registered = libraries.flatMap(ortOperatorsOf).map(({ details }) => details.provider);
  const spell = (name: string) =>
    [defaultProvider, ...registered].find((each) => short(each) === short(name)) ?? name;
  return [...new Set([...named.map(spell), defaultProvider])];
}

function typeNotes(operators: NeededOperator[]): string[] {
  const untyped = operators.filter(({ untypedNodes }) => untypedNodes > 0).map(qualifiedName);
  if (untyped.length === 0) return [];
  const names = untyped.slice(0, 5).join(', ') + (untyped.length > 5 ? ' and more' : '');
  return [
    `Some input types of ${names} are not in the model, and were not compared. ONNX shape inference adds them.`,
  ];
}

export async function surveyModel(query: ModelQuery): Promise<ModelEvidence> {
  const { path, libraries, providers = [], withheld, loading, signal } = query;
  const loaded = libraries.filter(({ status }) => status === 'loaded');
  const sharedDomains = sharedDomainsOf(loaded.filter(({ kind }) => isOrtKind(kind)));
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

  return {
    model: {
      path: resolve(path),
      nodes,
      operators,
      notes: [...typeNotes(operators), ...attributeNotes(operators)],
    },
    loaded: loaded.map((library) => library.path),
    unloaded: libraries
      .filter(
        ({ status, kind }) => status !== 'loaded' && (isOrtKind(kind) || kind === unknownKind),
      )
      .map((library) => library.path),
    knowsProviders: providers.length > 0,
    sharedDomains,
  };
}
