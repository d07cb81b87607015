import type { ListedOperator, OperatorDescription, OperatorJson } from '../../data/operator';

export interface TorchDetails {
  /** Empty for the default one. */
  overload: string;
  /** Absent when nothing that was loaded defines the operator. */
  schema?: string;
  /** The dispatch keys for which the library has a kernel. */
  kernels: string[];
  /** Set if the library only adds kernels to it. */
  definedElsewhere?: true;
}

export interface TorchOperatorJson extends OperatorJson, TorchDetails {}

export const withOverload = (name: string, overload: string) =>
  overload ? `${name}.${overload}` : name;

export function describeOperator({
  name,
  details,
}: ListedOperator<TorchDetails>): OperatorDescription {
  const { overload, schema, kernels, definedElsewhere } = details;
  return {
    overload: withOverload('', overload),
    label: withOverload(name, overload),
    signature:
      schema?.slice(schema.indexOf('(')).replace(/^(.*\)) -> /s, '$1 → ') ?? 'defined elsewhere',
    traits: [kernels.join(', ') || 'no kernel here'],
    facts: [
      ['Kernels', kernels.join(', ') || 'none here; Python may add them'],
      ['Defined', definedElsewhere ? 'elsewhere; this library adds kernels' : ''],
    ],
  };
}
