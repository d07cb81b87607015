import { signatureOf } from '../../data/operator';
import type { Argument, Operator } from '../../data/operator';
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
  return {
    title: operator.name,
    facts: [
      ['Signature', signatureOf(operator) || 'not known without attributes'],
      ['Variadic input', variadicOf(operator.inputs)],
      ['Variadic output', variadicOf(operator.outputs)],
      ...operator.facts,
    ],
  };
}

function variadicOf(list: Argument[] = []): string | undefined {
  const variadic = list.find(({ arity }) => arity === 'variadic');
  if (!variadic) return undefined;
  const types = variadic.homogeneous ? 'all of one type' : 'of any mix of types';
  return `${variadic.minimum ?? 0} or more values, ${types}`;
}
