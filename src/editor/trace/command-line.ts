// A typed command, split into words as a POSIX shell would. No shell runs it.
import { InputError } from '../../data/input-error';

const piece = /(\s+)|'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([^\s'"\\|&;<>`]+)|([^])/g;

export function splitWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [, space, single, double, escaped, bare, stray] of text.matchAll(piece)) {
    if (stray) throw new InputError(complaintAbout(stray));
    if (!space) {
      word =
        (word ?? '') + (single ?? double?.replace(/\\([\\"$`])/g, '$1') ?? escaped ?? bare ?? '');
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

function complaintAbout(character: string): string {
  if (character === '\\') return 'The command ends in a backslash.';
  if (character === '"' || character === "'") return `A ${character} quote is not closed.`;
  return `No shell runs the command, so ${character} has no meaning. Quote it, or write sh -c '…'.`;
}

/** The inverse of `splitWords`. */
export function joinWords(words: string[]): string {
  const quoted = (word: string) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(' ');
}

/** Words of the form `NAME=value` before the program set variables. */
export function parseCommand(text: string) {
  const words = splitWords(text);
  const first = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  if (first < 0) throw new InputError('Name a program to trace.');
  const environment = Object.fromEntries(words.slice(0, first).map(splitAssignment));
  return { command: words.slice(first), environment };
}

export function splitAssignment(text: string): [name: string, value: string] {
  const [name = '', ...value] = text.split('=');
  return [name, value.join('=')];
}
