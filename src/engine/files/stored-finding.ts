// A finding as it is read back from storage, where anything may have become of it.
import * as z from 'zod/mini';
import { severities } from '../../data/finding';
import { ruleList } from '../../rules';

/** More than Opvet writes, and few enough to draw. */
export const listOf = <Item extends z.ZodMiniType>(item: Item) =>
  z.array(item).check(z.maxLength(5000));

const position = z.optional(z.int().check(z.positive()));

export const storedLocation = z.object({
  path: z.string(),
  line: position,
  column: position,
  endLine: position,
  endColumn: position,
});

export const storedFinding = z.object({
  rule: z.enum(ruleList.map(({ id }) => id)),
  // The first release saved no keys.
  key: z._default(z.string(), ''),
  severity: z.enum(severities),
  message: z.string(),
  location: storedLocation,
  related: listOf(z.object({ message: z.string(), location: storedLocation })),
  output: z.optional(z.string()),
});
