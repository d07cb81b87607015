import { isOrtOperator } from '../../data/library';
import type { Argument, Operator } from '../../data/library';
import { signatureOf } from '../../report/outline';
import { inertCodeBlock, inertMarkdown } from '../inert-text';

/** Plain text in every field. */
export interface Tooltip {
  title?: string;
  facts?: [name: string, value: string | undefined][];
  paragraphs?: string[];
  code?: string;
}

export function markdownOf({ title, facts = [], paragraphs = [], code }: Tooltip): string {
  return [
    title?.trim() && `**${inertMarkdown(title)}**`,
    facts
      .flatMap(([name, value]) => (value ? `- ${name}: ${inertMarkdown(value)}` : []))
      .join('\n'),
    ...paragraphs.map(inertMarkdown),
    code && inertCodeBlock(code),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function operatorTooltip(operator: Operator): Tooltip {
  const title = operator.name;
  const shared: Tooltip['facts'] = [
    ['Signature', signatureOf(operator) || 'not known without attributes'],
    ['Variadic input', variadicOf(operator.inputs)],
    ['Variadic output', variadicOf(operator.outputs)],
  ];
  if (!isOrtOperator(operator)) {
    const { forward, backward, stateful, subgraph } = operator;
    return {
      title,
      facts: [
        ...shared,
        ['Forward', forward.join(', ')],
        ['Backward', backward.join(', ')],
        ['Stateful', stateful.join(', ')],
      ],
      paragraphs: subgraph ? ['Runs a subgraph that a partitioner cuts out.'] : [],
    };
  }
  const { domain, provider, opset, infersShapes, apiVersion } = operator;
  return {
    title,
    facts: [
      ...shared,
      ['Domain', domain || 'the default one'],
      ['Provider', provider],
      ['Opset', opset.end === null ? `${opset.start} and later` : `${opset.start} to ${opset.end}`],
      ['Infers shapes', infersShapes ? 'yes' : 'no'],
      ['API version', String(apiVersion)],
    ],
  };
}

function variadicOf(list: Argument[] = []): string | undefined {
  const variadic = list.find(({ arity }) => arity === 'variadic');
  if (!variadic) return undefined;
  const types = variadic.homogeneous ? 'all of one type' : 'of any mix of types';
  return `${variadic.minimum ?? 0} or more values, ${types}`;
}
