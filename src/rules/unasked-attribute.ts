import type { Finding, Location } from '../data/finding';

/** Only a hint: a kernel may ask for an attribute only when another has a certain value. */
export function unaskedAttribute(
  operator: string,
  name: string,
  advice: string,
  location: Location,
): Finding {
  return {
    rule: 'attribute-mismatch',
    key: `attribute-mismatch:unasked:${operator}:${name}`,
    severity: 'info',
    message: `${operator} never asked for the attribute ${name}, so it may have no effect. ${advice}`,
    location,
    related: [],
    operator,
  };
}
