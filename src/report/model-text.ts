import type { CheckedModel } from '../data/model-check';
import { qualifiedName } from '../data/operator';
import { draw } from './library-text';
import { describeMiss, describeNeed, summariseModel } from './model-outline';
import { countOf } from './outline';
import { plainLine } from './plain';
import { paint, shortPath } from './style';
import type { TextOptions } from './style';

/** What a model needs as a tree, arranged as in the sidebar. */
export function modelText(model: CheckedModel, options: TextOptions): string[] {
  const title = paint(plainLine(shortPath(model.path, options)), 'bold', options);
  const summary = `${countOf(model.nodes, 'node')} · ${summariseModel(model)}`;
  const operators = model.operators.map((operator) => ({
    label: qualifiedName(operator),
    description: describeNeed(operator),
    children: operator.misses.map(describeMiss).map(([label, aside]) => ({ label, aside })),
  }));
  const rows = [...operators, ...model.notes.map((label) => ({ label }))];
  return [`${title}  ${paint(summary, 'dim', options)}`, ...draw(rows, '', options)];
}
