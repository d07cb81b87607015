// Functions of an operator that the runtime calls, and that are not there.
import type { LibraryFault } from '../../../../data/finding';
import { customOpFields, defaultProvider } from '../../abi';
import type { OrtOperator } from '../../operator';
import { refusal } from './refusal';

const kernelFunctions = ['CreateKernel', 'KernelCompute'];

const them = (names: string[]) => (names.length > 1 ? 'them' : 'it');

function nullFault({ name, details }: OrtOperator, lacks: string[], when: string): LibraryFault {
  return refusal(
    `null-function:${name}:${lacks.join()}`,
    `leaves ${lacks.join(', ')} NULL in ${name}, an operator of version ${details.apiVersion}. ONNX Runtime still calls ${them(lacks)}, and crashes as it ${when}. Fill ${them(lacks)} in.`,
  );
}

function kernelFault(operator: OrtOperator, lacks: string[]): LibraryFault {
  const { name, details } = operator;
  // A provider that compiles its nodes needs only the schema.
  if (details.provider !== defaultProvider && lacks.length === kernelFunctions.length)
    return {
      about: `no-kernel:${name}:${details.provider}`,
      severity: 'info',
      predicate: `gives ${name} no kernel. ONNX Runtime crashes on a model that uses it, unless ${details.provider} compiles the node by itself.`,
    };
  const doing = lacks.includes('CreateKernel') ? 'makes' : 'runs';
  const fault = nullFault(operator, lacks, `${doing} a session that uses the operator`);
  const { since } = customOpFields.CreateKernelV2;
  const aboutV2 =
    details.apiVersion < since ? ` The V2 functions count only from version ${since}.` : '';
  return { ...fault, predicate: fault.predicate + aboutV2 };
}

/** `isCompared` if the runtime compares this overload with the schema. */
export function* functionFaults(
  operator: OrtOperator,
  api: number,
  isCompared: boolean,
): Generator<LibraryFault> {
  const { name, outputs, details } = operator;
  const { apiVersion, lacks = [] } = details;
  const sinceOf = (field: string) => customOpFields[field as keyof typeof customOpFields].since;
  const known = lacks.filter((field) => sinceOf(field) <= api);
  const ofKernel = known.filter((field) => kernelFunctions.includes(field));
  const tooNew = known.filter((field) => sinceOf(field) > apiVersion);
  const others = known.filter((field) => !ofKernel.includes(field) && !tooNew.includes(field));

  if (ofKernel.length > 0) yield kernelFault(operator, ofKernel);
  if (others.join() === 'KernelDestroy')
    yield nullFault(operator, others, 'releases a session that uses the operator');
  else if (others.length > 0) yield nullFault(operator, others, 'makes a session from any model');

  // In making a schema, it asks whether an output of undefined type is required.
  const isAsked = (field: string) =>
    isCompared ||
    (field === 'GetOutputCharacteristic' && outputs.some(({ type }) => type === 'any'));
  const called = tooNew.filter(isAsked);
  if (called.length > 0)
    yield refusal(
      `old-operator:${name}`,
      `gives ${name}, an operator of version ${apiVersion}, no ${called.join(' or ')}. ONNX Runtime calls ${them(called)} whatever the version, and crashes as it makes a session from any model. Build with the headers of 1.8 or later, and fill ${them(called)} in.`,
    );
}
