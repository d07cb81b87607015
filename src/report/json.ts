import { unprintable } from './plain';

/** JSON.stringify escapes only the first 32 control characters, and the line breaks left are its own. */
function escape(character: string): string {
  if (character === '\n') return character;
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(unprintable, escape)}\n`;
}
