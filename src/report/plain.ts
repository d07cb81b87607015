// Control characters move a terminal's cursor, and bidirectional controls reorder what is shown.
export const unprintable = /[\p{Cc}\u2028\u2029\p{Bidi_Control}]/gu;

function spell(character: string): string {
  const code = character.charCodeAt(0);
  const digits = code.toString(16);
  return code < 0x100 ? `\\x${digits.padStart(2, '0')}` : `\\u${digits.padStart(4, '0')}`;
}

/** Text from a library or a source file as one inert line. */
export function plainLine(text: string): string {
  return text.replace(unprintable, spell);
}

/** The same for text that has lines of its own, such as a plugin's output. */
export function plainLines(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => plainLine(line.replaceAll('\t', '  ')));
}
