// The runtime that the lifecycle checks use, and what they run on it.
import type { LibraryEvidence, LoadEvidence } from '../../data/library-evidence';
import { qualifiedName } from '../../data/operator';
import type { Argument } from '../../data/operator';
import type { StandIn } from '../../data/probe';
import { howToSet } from '../../data/setting-names';
import { filled } from '../../tensors/fill';
import type { CheckPlan, HostLibrary, PluginLoader } from '../host';
import { describeRuntime } from './find-runtime';
import { oldestProviderApi } from './provider-abi';
import { apiOf, bringsOwnRuntime, releaseOf } from './release';
import { trialInputOfNode } from './run/trial-input';

const float: Argument = { type: 'float', arity: 'required' };

/** Built-in operators of two floats. A library may replace one with its own. */
const builtInNames = ['Mul', 'Sub', 'Pow', 'PRelu'] as const;

function builtInInput(name: string) {
  const node = { name, domain: '', opset: 14, inputs: [float, float], outputs: [float] };
  const inputs = node.inputs.map(({ type }, index) => filled(type, [4], index));
  return trialInputOfNode(node, { attributes: [], outputCount: 1 }, inputs);
}

const nameAnother = () => `Name another with ${howToSet('runtime')}.`;

function whyUnfit(
  runtime: HostLibrary,
  { library }: LibraryEvidence,
  standIns: StandIn[],
  oldestApi: number,
) {
  if (runtime.release && apiOf(runtime.release) < oldestApi)
    return `This kind of plugin needs ONNX Runtime 1.${oldestApi} or later, and not ${describeRuntime(runtime)}. ${nameAnother()}`;

  // A plugin that imports from the runtime loads only against that exact release, or beside it.
  const linked = releaseOf(
    standIns.flatMap(({ symbols }) => symbols.flatMap(({ version }) => version ?? [])),
  );
  return linked &&
    linked.name !== runtime.release &&
    !bringsOwnRuntime(library, runtime.linkage.soname)
    ? `The library links ONNX Runtime ${linked.name} exactly, so it cannot load into ${describeRuntime(runtime)}. ${nameAnother()}`
    : undefined;
}

function whyRuntimeFailed(runtime: HostLibrary, listed: LibraryEvidence, load: LoadEvidence) {
  const { failure, ending, step } = load;
  if (ending.by === 'finishing' && !failure) return undefined;
  const loaderSays = failure?.cause === 'loader' ? `: ${failure.text}` : '';
  if (step.inHost) return `${describeRuntime(runtime)}, does not load${loaderSays}.`;
  if (loaderSays)
    return `The library does not load beside ${describeRuntime(runtime)}${loaderSays}.`;

  const wanted = listed.load?.insistsOnApi;
  return step.registers && wanted
    ? `The library asks for API ${wanted}, which is newer than ${describeRuntime(runtime)}. ${nameAnother()}`
    : undefined;
}

export function planRuntime(
  loader: PluginLoader,
  listed: LibraryEvidence,
  oldestApi = 0,
): CheckPlan {
  const { found: host, standIns } = loader;
  if (!host)
    return { whyNoHost: `No ONNX Runtime was found. Name one with ${howToSet('runtime')}.` };
  return {
    host,
    hostName: describeRuntime(host),
    whyNoHost: whyUnfit(host, listed, standIns, oldestApi),
    whyHostFailed: (load) => whyRuntimeFailed(host, listed, load),
  };
}

export function planOperatorChecks(loader: PluginLoader, listed: LibraryEvidence): CheckPlan {
  const replaced = new Set(listed.library.operators.map(qualifiedName));
  const name = builtInNames.find((each) => !replaced.has(each)) ?? builtInNames[0];
  return { ...planRuntime(loader, listed), builtInInput: builtInInput(name) };
}

/** Any model makes the runtime create a provider, whether or not that takes the node. */
export function planProviderChecks(loader: PluginLoader, listed: LibraryEvidence): CheckPlan {
  const [name] = builtInNames;
  return {
    ...planRuntime(loader, listed, oldestProviderApi),
    trials: [{ operator: 0, name, input: builtInInput(name), isValid: true }],
  };
}
