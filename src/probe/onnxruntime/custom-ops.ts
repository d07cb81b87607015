// Lists an ONNX Runtime custom-operator library.
import type { OrtJob } from '../../runtimes/onnxruntime/job';
import type { OrtOperator } from '../../runtimes/onnxruntime/operator';
import type { Started } from '../driver';
import { PluginFailure, record, step } from '../journal';
import { callAside } from '../native';
import type { Pointer } from '../native';
import { loadPlugin } from '../plugin';
import type { Plugin } from '../plugin';
import { asideStackTest } from '../system/call-stack';
import { shortenExit } from '../system/containment';
import { signatures } from './api';
import { recordDomains } from './domains';
import type { Domain, Domains } from './domains';
import { createHost } from './host';
import type { Host } from './host';
import { isComplete, operatorName, readOperator } from './operator';
import { operatorCode } from './operator-code';

/** An operator of the listing. It has no address if it was gone when registration returned. */
export interface Registered {
  operator: OrtOperator;
  address?: Pointer;
}

export interface StartedCustomOps extends Started {
  host: Host;
  register: () => Promise<Registered[]>;
}

export async function startCustomOps(job: OrtJob): Promise<StartedCustomOps> {
  const host = createHost(job);
  const domains = recordDomains(host.api, await asideStackTest());
  const plugin = loadPlugin(job.path, { lazy: false });
  // Exit handlers run last to first, so this must follow the library's constructors.
  shortenExit();
  return {
    host,
    plugin,
    register: async () => listDomains(domains, await register(host, plugin, job.entry)),
  };
}

/** Gives the session options that the plugin registered in. */
async function register(
  { api, base, createOptions, wasAsked }: Host,
  plugin: Plugin,
  entry: string,
): Promise<Pointer> {
  const target = plugin.require(entry);
  const options = createOptions();
  step(`running ${entry}`);
  const status = await callAside(target, signatures.two, options, base);
  if (status) step(`returning from ${entry} with something that is not an OrtStatus`);
  api.require(entry, status);
  if (!wasAsked()) throw new PluginFailure({ cause: 'bypassed', entry });
  return options;
}

function listDomains({ created, added }: Domains, options: Pointer): Registered[] {
  const own = added.get(options) ?? [];
  const listed = own.flatMap(listDomain);
  // A domain that an earlier registration listed is not forgotten by this one.
  const unlisted = [...created.values()].filter(
    ({ operators, wasListed }) => !wasListed && operators.length > 0,
  );
  for (const { name } of unlisted) record({ type: 'unadded-domain', name });
  return listed;
}

/** Operators are read after registration, as the runtime reads them. */
export function listDomain(source: Domain): Registered[] {
  const listed: Registered[] = [];
  const { name: domain, operators, released } = source;
  source.wasListed = true;
  record({ type: 'domain', name: domain });
  if (released) record({ type: 'dead', dead: { what: 'domain', domain } });

  for (const [index, { address, wasComplete, onStack }] of operators.entries()) {
    if (onStack) {
      record({ type: 'operator', operator: onStack });
      listed.push({ operator: onStack });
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
    const operator = readOperator(address, domain, name);
    record({ type: 'operator', operator: { ...operator, code: operatorCode(address, operator) } });
    listed.push({ operator, address });
  }
  return listed;
}
