import * as z from 'zod/mini';
import { breaking, harmless, without } from '../../../data/change';
import type { Alteration } from '../../../data/change';
import type { ListedOperator } from '../../../data/operator';
import type { Comparer } from '../../comparer';
import type { TorchDetails } from '../operator';
import { whyIncompatible } from './compatibility';

const backend =
  /^(Quantized|Sparse(Csr)?|Mkldnn)?(CPU|CUDA|HIP|XLA|MPS|IPU|XPU|HPU|VE|Lazy|MTIA|MAIA|PrivateUse\d|Meta|Vulkan|Metal)$/;

/** The alias keys whose kernel is also one for `key`. */
function aliasesOf(key: string): string[] {
  const implicit = 'CompositeImplicitAutograd';
  if (key.startsWith('Autograd')) return ['Autograd', implicit];
  if (key.startsWith('CompositeExplicit')) return ['CompositeExplicitAutograd', implicit];
  if (!backend.test(key)) return [];
  const ordinary = /^(XLA|Lazy|Sparse)/.test(key) ? [] : ['CompositeExplicitAutogradNonFunctional'];
  return ['CompositeExplicitAutograd', implicit, ...ordinary];
}

function* kernelAlterations(had: string[], has: string[]): Generator<Alteration> {
  for (const key of without(had, has)) {
    const heir = aliasesOf(key).find((alias) => has.includes(alias));
    yield heir
      ? harmless(`kernel:${key}`, `has no ${key} kernel of its own now. Its ${heir} kernel serves.`)
      : breaking(`kernel:${key}`, `lost its ${key} kernel, unless Python now registers that.`);
  }
  for (const key of without(has, had)) yield harmless(`kernel:${key}`, `has a new ${key} kernel.`);
}

const afterName = (schema: string) => schema.slice(schema.indexOf('('));

function schemaAlterations(before: TorchDetails, after: TorchDetails): Alteration[] {
  // Another library's schema is not this one's to keep.
  const [had, has] = [before, after].map(({ schema, definedElsewhere }) =>
    definedElsewhere ? undefined : schema,
  );
  if (had === has) return [];
  if (had === undefined) return [harmless('schema', 'is now defined by this library.')];
  if (has === undefined) return [breaking('schema', 'is no longer defined by this library.')];
  const why = whyIncompatible(had, has);
  const both = `It is ${afterName(has)}, and was ${afterName(had)}.`;
  return [
    why === undefined
      ? harmless('schema', `has a new schema that serves the old callers. ${both}`)
      : breaking('schema', `has a new schema, in which ${why}. ${both}`),
  ];
}

export const torchComparer: Comparer<ListedOperator<TorchDetails>> = {
  savedOperator: z.object({
    overload: z.string(),
    schema: z.optional(z.string()),
    kernels: z.array(z.string()),
  }),
  operator: ([{ details: before }], [{ details: after }]) => [
    ...schemaAlterations(before, after),
    ...kernelAlterations(before.kernels, after.kernels),
  ],
  sections: { Fallbacks: 'fallback' },
};
