import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inertCodeBlock, inertLine, inertMarkdown } from '../../src/editor/inert-text';

const markup = fc
  .array(fc.constantFrom(...'$()[]\\`*<>_ \n\x1b', 'zap', 'command:x', '```'))
  .map((parts) => parts.join(''));

test('a line holds no icon, link or control character', () => {
  fc.assert(
    fc.property(markup, (text) => {
      expect(inertLine(text)).not.toMatch(/\$\(|\]\(|\p{Cc}/u);
    }),
  );
});

test('a line still reads the same', () => {
  expect(inertLine('(float, int64?) → float')).toBe('(float, int64?) → float');
  expect(inertLine('$(zap) [a](b)').replaceAll('\u200b', '')).toBe('$(zap) [a](b)');
});

test('Markdown has no punctuation outside an escape', () => {
  expect(inertMarkdown('**a** <b> www.c.d')).toBe('\\*\\*a\\*\\* \\<b\\> www\\.c\\.d');
  fc.assert(
    fc.property(markup, (text) => {
      expect(inertMarkdown(text).replace(/\\./g, '')).toMatch(/^[a-z\d ]*$/);
    }),
  );
});

test('text cannot close its code block', () => {
  fc.assert(
    fc.property(markup, (text) => {
      const lines = inertCodeBlock(text).split('\n');
      expect(lines.slice(1, -1).join('\n')).not.toContain(lines.at(-1));
    }),
  );
});
