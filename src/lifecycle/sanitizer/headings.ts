// The lines that start a sanitizer's report, and those that introduce its stacks.
import type { SanitizerReport } from '../../data/sanitizer';

export type Heading = Pick<SanitizerReport, 'tool' | 'fault' | 'message' | 'access' | 'statedAt'>;

const undefinedBehavior = ': runtime error: ';

function aboutUndefinedBehavior(line: string): Heading | undefined {
  const split = line.indexOf(undefinedBehavior);
  if (split < 0) return undefined;
  const place = line.slice(0, split);
  const position = /:(\d+)(?::(\d+))?$/.exec(place);
  if (!position && !/<unknown>$|\+0x[\da-f]+\)$/.test(place)) return undefined;
  const message = line.slice(split + undefinedBehavior.length).replace(/ 0x[\da-f]{6,}/g, '');
  return {
    tool: 'UndefinedBehaviorSanitizer',
    fault: 'undefined-behavior',
    message,
    ...(message.startsWith('store to') && { access: 'write' }),
    ...(/^load of (null|misaligned|address)/.test(message) && { access: 'read' }),
    ...(position && {
      statedAt: {
        path: place.slice(0, position.index),
        line: Number(position[1]) || 1,
        column: Number(position[2]) || 1,
      },
    }),
  };
}

/** An indirect leak is a block that only a leaked block points to. */
function aboutLeak(line: string): Heading | undefined {
  const [, how, bytes, blocks] =
    /^(Direct|Indirect) leak of (\d+) byte\(s\) in (\d+) object/.exec(line) ?? [];
  if (!how) return undefined;
  return {
    tool: 'LeakSanitizer',
    fault: how === 'Direct' ? 'leak' : 'indirect leak',
    message: `${bytes} bytes in ${blocks} block${blocks === '1' ? '' : 's'}`,
  };
}

function aboutFault(line: string): Heading | undefined {
  const [, tool, rest] =
    /(?:==\d+== ?(?:ERROR|WARNING)|WARNING(?=: Thread)): (\w+Sanitizer):? (.+)/.exec(line) ?? [];
  // Each leak has a heading of its own. A warning that is no report starts like a sentence.
  if (!tool || !rest || /^(detected memory leaks|failed to allocate 0x\w+ bytes$)/.test(rest))
    return undefined;
  const fault = rest.replace(/^attempting (to call )?/, '').replace(/(:| on | \(| 0x).*/, '');
  return { tool, fault, message: '' };
}

export const headingOf = (line: string): Heading | undefined =>
  aboutFault(line) ?? aboutLeak(line) ?? aboutUndefinedBehavior(line);

export const threadStart = 'A thread is started';

const otherStacks: [heading: RegExp, what: string][] = [
  [/^freed by thread/, 'The block is freed'],
  [/^(previously )?allocated by thread|^Location is heap block/, 'The block is allocated'],
  [/^Previous (atomic )?write/, 'Another thread writes'],
  [/^Previous (atomic )?read/, 'Another thread reads'],
  [/^Uninitialized value was created/, 'The value is created'],
  [/^Thread T\d+ .*created by /, threadStart],
];

/** For the line above a stack that is worth showing beside the fault's own. */
export const otherStackOf = (line: string) =>
  otherStacks.find(([heading]) => heading.test(line.trim()))?.[1];
