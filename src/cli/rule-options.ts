import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { severities } from '../data/finding';
import type { RuleSettings } from '../data/settings';
import { ruleList } from '../engine';
import { withConfigOptions } from './configuration';

const levels = [...severities, 'off'] as const;

function addRule(text: string, earlier: RuleSettings | undefined): RuleSettings {
  const [name, value] = text.split('=');
  const rule = ruleList.find(({ id }) => id === name);
  const level = levels.find((candidate) => candidate === value);
  if (!rule) throw new InvalidArgumentError('There is no such rule; "opvet rules" lists them.');
  if (!level) throw new InvalidArgumentError(`After "=" comes one of ${levels.join(', ')}.`);
  return { ...earlier, [rule.id]: level };
}

export function withRuleOptions(command: Command): Command {
  return withConfigOptions(command).option(
    '--rule <id=level>',
    `set a rule to ${levels.join(', ')} (repeatable)`,
    addRule,
  );
}
