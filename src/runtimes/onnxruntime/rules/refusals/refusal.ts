import type { LibraryFault } from '../../../../data/finding';

export const atLoad = 'ONNX Runtime accepts that now, and then fails to load any model.';

export const refusal = (about: string, predicate: string): LibraryFault => ({
  about,
  severity: 'error',
  predicate,
});

/**
 * From this API on, one schema is made from all overloads of a name, and each is compared with it.
 * Before, the first overload alone made it, and only the others were compared.
 */
export const comparesFirstOverload = 17;

export const sides = [
  { side: 'input', list: 'inputs' },
  { side: 'output', list: 'outputs' },
] as const;
