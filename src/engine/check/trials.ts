// A one-node model for each operator, and the account of which ones could be run.
import { isOrtOperator } from '../../data/library';
import type { Argument, Operator, OrtOperator } from '../../data/library';
import type { Trial } from '../../data/probe';
import { oneNodeModel } from '../../onnx/one-node-model';
import { defaultProvider, elementTypes } from '../../runtimes/onnxruntime/abi';

const mostTrials = 500;
const mostNamed = 5;

function valuesFor(list: Argument[], prefix: string): Trial['inputs'] {
  return list
    .flatMap(({ type, minimum = 1 }) =>
      Array.from({ length: Math.min(Math.max(minimum, 1), 64) }, () =>
        type === 'any' ? 'float' : type,
      ),
    )
    .map((type, index) => ({
      name: `${prefix}${index}`,
      type: elementTypes.includes(type) ? elementTypes.indexOf(type) : Number(type),
    }));
}

function trialOf(operator: OrtOperator, index: number): Trial {
  const { name, domain, opset } = operator;
  const values = {
    inputs: valuesFor(operator.inputs, 'x'),
    outputs: valuesFor(operator.outputs, 'y'),
  };
  const model = oneNodeModel({ operator: name, domain, opset: opset.start, ...values });
  return { operator: index, name, model: Buffer.from(model).toString('base64'), ...values };
}

export class Trials {
  private readonly all: Trial[] = [];
  /** Why each operator that is not exercised is not, by its index. */
  private readonly excuses = new Map<number, string>();

  /** `areStandard` operators get inputs that are known to be valid, so no crash is put down to those. */
  constructor(
    private readonly operators: Operator[],
    areStandard = false,
  ) {
    for (const [index, operator] of operators.entries()) {
      if (!isOrtOperator(operator)) continue;
      if (operator.provider !== defaultProvider)
        this.excuse(index, `it needs ${operator.provider}`);
      else if (this.all.length === mostTrials) this.excuse(index, `only ${mostTrials} are tried`);
      else this.all.push({ ...trialOf(operator, index), isValid: areStandard });
    }
  }

  get remaining(): Trial[] {
    return this.all.filter(({ operator }) => !this.excuses.has(operator));
  }

  get wereAllExcused(): boolean {
    return this.excuses.size > 0 && this.remaining.length === 0;
  }

  noteRun(operator: number): void {
    const trial = this.all.find((each) => each.operator === operator);
    if (trial) trial.isValid = true;
  }

  excuse(operator: number, why: string): void {
    if (!this.excuses.has(operator)) this.excuses.set(operator, why);
  }

  /** For example "Ran 2 of 3 operators. Not exercised: Blur (it needs CUDAExecutionProvider)." */
  account(): string {
    const { operators } = this;
    const ran = `Ran ${this.remaining.length} of ${operators.length} operator${operators.length === 1 ? '' : 's'}.`;
    if (this.excuses.size === 0) return ran;
    const named = [...this.excuses]
      .slice(0, mostNamed)
      .map(([index, why]) => `${operators[index]?.name ?? ''} (${why})`);
    const more = this.excuses.size > mostNamed ? `, and ${this.excuses.size - mostNamed} more` : '';
    return `${ran} Not exercised: ${named.join(', ')}${more}.`;
  }
}
