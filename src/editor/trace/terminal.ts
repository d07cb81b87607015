// The terminal that carries a traced program's input and output.
import type { Readable, Writable } from 'node:stream';
import * as vscode from 'vscode';
import type { Program } from '../../engine';
import { plainLine } from '../../report/plain';
import { createLineEditor } from './line-editor';

export interface TraceTerminal {
  connect: NonNullable<Program['connect']>;
  /** A line of Opvet's own, set apart from the program's. */
  say(text: string): void;
  dispose(): void;
}

const charactersPerSecond = 500_000;
const pacingMilliseconds = 50;

/**
 * VS Code takes any amount of output from an extension, and then falls minutes behind, commands and
 * all. So a program that prints without end is made to wait, as it would be by a real terminal.
 */
function readAtPace(stream: Readable, write: (text: string) => void): void {
  let owed = 0;
  stream.setEncoding('utf8').on('data', (text: string) => {
    write(text);
    owed += (text.length * 1000) / charactersPerSecond;
    if (owed < pacingMilliseconds) return;
    stream.pause();
    setTimeout(() => stream.resume(), owed);
    owed = 0;
  });
}

/** `stop` is called on Ctrl+C, and when the terminal is closed. */
export function openTerminal(stop: () => void): TraceTerminal {
  const output = new vscode.EventEmitter<string>();
  // VS Code drops what is written before the terminal has opened.
  let early: string[] | undefined = [];
  let input: Writable | null = null;
  let isAtLineStart = true;

  function write(text: string): void {
    isAtLineStart = text.endsWith('\n');
    const forTerminal = text.replaceAll('\n', '\r\n');
    if (early) early.push(forTerminal);
    else output.fire(forTerminal);
  }

  const terminal = vscode.window.createTerminal({
    name: 'Opvet Trace',
    iconPath: new vscode.ThemeIcon('pulse'),
    isTransient: true,
    pty: {
      onDidWrite: output.event,
      open() {
        for (const text of early ?? []) output.fire(text);
        early = undefined;
      },
      close: stop,
      handleInput: createLineEditor({
        echo: write,
        send: (text) => input?.write(text),
        end: () => input?.end(),
        interrupt: stop,
      }),
    },
  });
  terminal.show();

  return {
    connect({ stdin, stdout, stderr }) {
      // A program is free to close its input, or to end without reading it.
      input = stdin?.on('error', () => undefined) ?? null;
      for (const stream of [stdout, stderr]) if (stream) readAtPace(stream, write);
    },
    say: (text) => write(`${isAtLineStart ? '' : '\n'}\x1b[0;2m${plainLine(text)}\x1b[0m\n`),
    dispose: () => void vscode.Disposable.from(terminal, output).dispose(),
  };
}
