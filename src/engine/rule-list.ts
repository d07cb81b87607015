import { rules } from '../rules';

export const ruleList = rules.map(({ id, summary }) => ({ id, summary }));
