// The program reads a pipe, so the echo and editing that a terminal's driver would do are done here.
export interface LineListener {
  echo(text: string): void;
  send(text: string): void;
  /** Ctrl+D on an empty line. */
  end(): void;
  /** Ctrl+C. */
  interrupt(): void;
}

// eslint-disable-next-line no-control-regex -- Arrow and function keys arrive as escape sequences.
const keySequence = /\x1b(\[[\d;]*[@-~]|O.)/g;

/** Gives the function that takes what is typed or pasted. */
export function createLineEditor(listener: LineListener): (typed: string) => void {
  const line: string[] = [];
  const flush = (ending = '') => listener.send(line.splice(0).join('') + ending);

  function press(key: string): void {
    if (key === '\x03') listener.interrupt();
    else if (key === '\x04') {
      if (line.length > 0) flush();
      else listener.end();
    } else if (key === '\r' || key === '\n') {
      listener.echo('\n');
      flush('\n');
    } else if (key === '\x7f') {
      if (line.pop()) listener.echo('\b \b');
    } else if (key >= ' ' || key === '\t') {
      line.push(key);
      listener.echo(key);
    }
  }

  return (typed) => {
    for (const key of typed.replace(keySequence, '').replaceAll('\r\n', '\n')) press(key);
  };
}
