// Lists an ONNX Runtime custom-operator library.
import type { Job } from '../../model/probe';
import { asideStackTest } from '../call-stack';
import { PluginFailure, record, step } from '../journal';
import { callAside } from '../native';
import { loadPlugin } from '../plugin';
import { signatures } from './api';
import { recordDomains } from './domains';
import type { Domain } from './domains';
import { createHost } from './host';
import { describeOperator, isComplete, operatorName } from './operator';

export async function listCustomOps(job: Job): Promise<void> {
  const { path, entry } = job;
  const host = createHost(job);
  const { api, base, options } = host;
  const { created, added } = recordDomains(host, await asideStackTest());

  const register = loadPlugin(path, { lazy: false }).require(entry);
  step(`running ${entry}`);
  const status = await callAside(register, signatures.two, options, base);
  if (status) {
    step(`returning from ${entry} with something that is not an OrtStatus`);
    throw new PluginFailure({ cause: 'refused', entry, text: api.messageOf(status) });
  }
  if (!host.wasAsked()) throw new PluginFailure({ cause: 'bypassed', entry });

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
