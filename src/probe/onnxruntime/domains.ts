// The four functions through which operators are registered, replaced by ones that take notes.
import { limits } from '../../data/probe';
import { errorCodes } from '../../runtimes/onnxruntime/abi';
import type { OrtOperator } from '../../runtimes/onnxruntime/operator';
import { absurd, readName } from '../memory';
import { callback, raw } from '../native';
import type { Pointer } from '../native';
import { signatures, success } from './api';
import type { Api } from './api';
import { isComplete, readOperator } from './operator';

export interface AddedOperator {
  address: Pointer;
  /** Whether it looked like an operator when it was added. */
  wasComplete: boolean;
  /** An operator on the stack is described at once, since it is gone when registration returns. */
  onStack?: OrtOperator;
}

export interface Domain {
  name: string;
  operators: AddedOperator[];
  released: boolean;
  wasListed?: boolean;
}

export interface Domains {
  created: Map<Pointer, Domain>;
  /** By the session options that they were added to. */
  added: Map<Pointer, Domain[]>;
}

export function recordDomains(api: Api, isOnStack: (address: Pointer) => boolean): Domains {
  const created = new Map<Pointer, Domain>();
  const added = new Map<Pointer, Domain[]>();
  let registrations = 0;

  function count(): void {
    if (++registrations > limits.registrations) {
      throw absurd(
        `it registers more than the limit of ${limits.registrations} operators and domains`,
      );
    }
  }

  function withDomain(handle: Pointer, action: (domain: Domain) => void): Pointer {
    const domain = created.get(handle);
    if (!domain)
      return api.failure(
        errorCodes.invalidArgument,
        'the domain did not come from CreateCustomOpDomain',
      );
    count();
    action(domain);
    return success;
  }

  api.set({
    CreateCustomOpDomain: callback(signatures.two, (name, result) => {
      count();
      const handle = raw.allocate(1);
      created.set(handle, {
        name: readName(name, "a domain's name"),
        operators: [],
        released: false,
      });
      raw.writePointer(result, handle);
      return success;
    }),
    CustomOpDomain_Add: callback(signatures.two, (handle, address) =>
      withDomain(handle, ({ name, operators }) => {
        if (!address) throw absurd(`it adds a NULL operator to the domain "${name}"`);
        const wasComplete = isComplete(address);
        const onStack = wasComplete && isOnStack(address) ? readOperator(address, name) : undefined;
        operators.push({ address, wasComplete, onStack });
      }),
    ),
    AddCustomOpDomain: callback(signatures.two, (receiver, handle) =>
      withDomain(handle, (domain) => {
        if (!added.has(receiver)) added.set(receiver, []);
        added.get(receiver)?.push(domain);
      }),
    ),
    ReleaseCustomOpDomain: callback(signatures.release, (handle) => {
      const domain = created.get(handle);
      if (domain) domain.released = true;
      return undefined;
    }),
  });
  return { created, added };
}
