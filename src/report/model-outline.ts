// How the sidebar and the terminal word what a model needs.
import path from 'node:path';
import type { CheckedModel, Miss, NeededOperator } from '../data/model-check';
import { withCommas } from '../data/numbers';
import { qualifiedName } from '../data/operator';
import { countOf } from './outline';

const states = { missing: 'missing', mismatched: 'mismatched', unchecked: 'not checked' } as const;

/** For example `1 missing, 2 supplied`. */
export function summariseModel({ operators }: CheckedModel): string {
  if (operators.length === 0) return 'needs only built-in operators';
  return Object.entries({ ...states, supplied: 'supplied' })
    .flatMap(([status, word]) => {
      const count = operators.filter((operator) => operator.status === status).length;
      return count > 0 ? `${withCommas(count)} ${word}` : [];
    })
    .join(', ');
}

/** For example `from libops.so · 2 nodes`. */
export function describeNeed({ status, library, nodes }: NeededOperator): string {
  const parts = [
    status !== 'supplied' && states[status],
    library && `from ${path.basename(library)}`,
  ];
  return [...parts.filter(Boolean), countOf(nodes, 'node')].join(' · ');
}

/** A few words on the difference, and then the candidate or the two sides of it. */
export function describeMiss({ nearest }: Miss): [title: string, detail: string] {
  if (!nearest) return ['Nothing similar', ''];
  const { difference, inModel, offered, from, library = '' } = nearest;
  const supplier = { library: path.basename(library), runtime: 'the runtime', model: 'the model' };
  const candidate = `${qualifiedName(nearest)} in ${supplier[from]}`;
  const wants = `has ${inModel}, needs ${offered}`;
  const descriptions: Record<typeof difference, [string, string]> = {
    domain: ['Other domain', candidate],
    case: ['Letter case', candidate],
    spelling: ['Spelling', candidate],
    opset: ['Opset', `has ${inModel}; ${supplier[from]} has ${offered}`],
    import: ['Opset import', inModel],
    function: ['Function', `needs ${offered}`],
    provider: ['Provider', `only ${offered}`],
    'shared-domain': ['Shared domain', `also in ${inModel}`],
    'input-count': ['Inputs', wants],
    'output-count': ['Outputs', wants],
    'element-type': ['Element type', wants],
    'unsupported-type': ['Type', wants],
    'missing-attribute': ['Attribute', `has ${inModel}, needs it as ${offered}`],
    'attribute-type': ['Attribute', wants],
  };
  return descriptions[difference];
}
