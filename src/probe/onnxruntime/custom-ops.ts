// Lists an ONNX Runtime custom-operator library.
import type { Job } from '../../model/probe';
import { claimedVersion } from '../../runtimes/onnxruntime/abi';
import { apiBaseFunction } from '../../runtimes/onnxruntime/profile';
import { asideStackTest } from '../call-stack';
import { PluginFailure, record, step } from '../journal';
import { cString } from '../memory';
import { callAside, callback, raw } from '../native';
import { loadPlugin } from '../plugin';
import { loadStandIns } from '../stand-in';
import { Api, apiBase, signatures } from './api';
import { recordDomains } from './domains';
import type { Domain } from './domains';
import { imitateRuntime, unsupported } from './imitation';
import { describeOperator, isComplete, operatorName } from './operator';
import { useRealRuntime } from './real-runtime';

/** Without a runtime the options are only passed back to us. */
const madeUpOptionsSize = 4096;

export async function listCustomOps({ path, entry, standIns, runtime }: Job): Promise<void> {
  const api = new Api();
  imitateRuntime(api);
  let version = cString(claimedVersion);
  const used = { api: false };
  const base = apiBase(
    api,
    () => version,
    () => (used.api = true),
  );

  // Stand-ins go first, so that a plugin linked to one release can register against another.
  const getBase = callback(signatures.getPointer, () => base);
  loadStandIns(standIns, (name) =>
    name === apiBaseFunction ? getBase : unsupported(api, () => name),
  );
  const real = runtime === undefined ? undefined : useRealRuntime(runtime, api);
  if (real) version = real.version;
  const { created, added } = recordDomains(api, await asideStackTest());

  const register = loadPlugin(path, { lazy: false }).require(entry);
  step(`running ${entry}`);
  const options = real?.options ?? raw.allocate(madeUpOptionsSize);
  const status = await callAside(register, signatures.two, options, base);
  if (status) {
    step(`returning from ${entry} with something that is not an OrtStatus`);
    throw new PluginFailure({ cause: 'refused', entry, text: api.messageOf(status) });
  }
  if (!used.api) throw new PluginFailure({ cause: 'bypassed', entry });

  for (const domain of added) listDomain(domain);
  const counted = new Set(added);
  for (const domain of created.values()) {
    if (!counted.has(domain) && domain.operators.length > 0)
      record({ type: 'unadded-domain', name: domain.name });
  }
}

/** Operators are read after registration, as the runtime reads them. */
function listDomain({ name: domain, operators, released }: Domain): void {
  record({ type: 'domain', name: domain });
  if (released) record({ type: 'dead', dead: { what: 'domain', domain } });

  for (const [index, { address, wasComplete, onStack }] of operators.entries()) {
    if (onStack) {
      record({ type: 'operator', operator: onStack });
      record({ type: 'dead', dead: { what: 'stack-operator', domain, name: onStack.name } });
      continue;
    }
    step(`naming operator ${index + 1} of the domain "${domain}"`);
    if (wasComplete && !isComplete(address)) {
      record({ type: 'dead', dead: { what: 'freed-operator', domain, index } });
      continue;
    }
    const name = operatorName(address);
    step(`describing the operator ${name}`);
    record({ type: 'operator', operator: describeOperator(address, domain, name) });
  }
}
