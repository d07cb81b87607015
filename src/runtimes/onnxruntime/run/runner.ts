import type { Inputs, OperatorSubject } from '../../../data/run';
import type { Runner } from '../../runner';
import { defaultProvider } from '../abi';
import { planRuntime } from '../checks';
import type { OneNodeInput, OrtSubject } from '../job';
import type { OrtOperator } from '../operator';
import { planNode } from './node';
import { inlineInputs, trialInputOfNode } from './trial-input';

/** A trial's tensors travel in its job, and are run hundreds of times. */
const largestTrial = 16 * 2 ** 20;

const randomName = /rand|dropout|nois|sampl(e|ing)|shuffl|bernoulli|multinomial|gumbel|stochastic/i;

const operatorOf = ({ operator }: OperatorSubject) => operator as object as OrtOperator;

function signatureOf(subject: OperatorSubject) {
  const operator = operatorOf(subject);
  return { ...operator, opset: operator.details.opset.start };
}

const sizeOf = (inputs: Inputs) =>
  inputs.reduce((sum, input) => sum + (input?.data.length ?? 0), 0);

export const ortRunner: Runner = {
  planHost: planRuntime,

  excuse({ subject }) {
    const provider = 'model' in subject ? defaultProvider : operatorOf(subject).details.provider;
    return provider === defaultProvider
      ? undefined
      : `It needs ${provider}, and Opvet runs only operators for the CPU.`;
  },

  subjectOf({ subject, inputs }, store): OrtSubject {
    if ('model' in subject) return { model: subject.model, inputNames: subject.inputNames };
    const signature = signatureOf(subject);
    const { node, plan } = planNode(signature, subject, inputs);
    const attributes = [...subject.attributes, ...(signature.attributes ?? [])];
    return {
      ...plan,
      nodeFile: store(node),
      name: signature.name,
      declaredInputs: signature.inputs.map(({ type }) => type),
      infersShapes: signature.details.infersShapes,
      soundsRandom:
        randomName.test(signature.name) || attributes.some(({ name }) => /seed/i.test(name)),
    };
  },

  trialInput({ subject, inputs }): OneNodeInput | undefined {
    if (sizeOf(inputs) > largestTrial) return undefined;
    return 'model' in subject
      ? { model: { path: subject.model }, inputs: inlineInputs(subject.inputNames, inputs) }
      : trialInputOfNode(signatureOf(subject), subject, inputs);
  },
};
