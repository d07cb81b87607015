/** JSON.stringify escapes the first 32 control characters, but a terminal obeys these too. */
const otherControls = /[\u007f-\u009f]/g;

export function formatJson(value: unknown): string {
  const escape = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(value, undefined, 2).replace(otherControls, escape)}\n`;
}
