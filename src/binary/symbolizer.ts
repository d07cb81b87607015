// Queue addresses in a file into functions and lines, with the best tool that the machine has.
import path from 'node:path';
import { findProgram, outputOf } from './programs';

export interface SourceFrame {
  function?: string;
  path?: string;
  line?: number;
  column?: number;
}

export interface Symbolizer {
  /** What the user should know about how far to trust the lines. */
  caveat?: string;
  /** For each offset, the code there and then each function that it was inlined into. */
  lookUp: (file: string, offsets: number[]) => Promise<SourceFrame[][]>;
}

const hexadecimal = (offset: number) => `0x${offset.toString(16)}`;

/** Both tools print an address, and then a line of name and a line of place for each frame. */
async function askTool(
  program: string,
  args: string[],
  offsets: number[],
): Promise<SourceFrame[][]> {
  const output = await outputOf(
    program,
    args,
    offsets.map((offset) => `${hexadecimal(offset)}\n`).join(''),
  );
  const answers = output.split(/^0x[0-9a-f]+\n/m).slice(1);
  return offsets.map((_, index) =>
    [
      ...(answers[index] ?? '').matchAll(
        /^(.+)\n(.*?):([\d?]+)(?::(\d+))?(?: \(discriminator \d+\))?$/gm,
      ),
    ].map(([, name, file = '', line, column]) => ({
      function: name === '??' ? undefined : name,
      ...(Number(line) > 0 && {
        path: path.normalize(file),
        line: Number(line),
        column: Number(column) || 1,
      }),
    })),
  );
}

/** gdb tells nothing of inlining, but it is right about the file of the innermost frame. */
async function correctFiles(
  gdb: string,
  file: string,
  offsets: number[],
  answers: SourceFrame[][],
): Promise<void> {
  const setUp = [
    '-nx',
    '-quiet',
    '-iex',
    'set auto-load off',
    '-iex',
    'set filename-display absolute',
    '-iex',
    'set width 0',
  ];
  const questions = offsets
    .map((offset) => `echo \\n@\\n\ninfo line *${hexadecimal(offset)}\n`)
    .join('');
  const replies = (await outputOf(gdb, [...setUp, '--se', file], questions))
    .split('\n@\n')
    .slice(1);
  for (const [index, reply] of replies.entries()) {
    const [, line, source] = /Line (\d+) of "(.+)" /.exec(reply) ?? [];
    const innermost = answers[index]?.[0];
    if (source && innermost?.line === Number(line)) innermost.path = path.normalize(source);
  }
}

export function chooseSymbolizer(): Symbolizer {
  const llvm = findProgram('llvm-symbolizer');
  if (llvm)
    return {
      lookUp: (file, offsets) => askTool(llvm, ['--print-address', `--obj=${file}`], offsets),
    };

  const addr2line = findProgram('addr2line');
  if (!addr2line) {
    return {
      caveat:
        'Locations are given as offsets. Install llvm-symbolizer or binutils to get functions and lines.',
      lookUp: (_file, offsets) => Promise.resolve(offsets.map(() => [])),
    };
  }

  // With DWARF 5, which gcc writes by default, addr2line 2.40 puts some header code in the wrong file.
  const gdb = findProgram('gdb');
  return {
    caveat: gdb
      ? undefined
      : 'Lines come from addr2line, which can name the wrong file for code in a header. Install llvm-symbolizer or gdb, or build with -gdwarf-4.',
    async lookUp(file, offsets) {
      const answers = await askTool(
        addr2line,
        ['--addresses', '--functions', '--inlines', '--demangle', `--exe=${file}`],
        offsets,
      );
      if (gdb && answers.some(([frame]) => frame?.line))
        await correctFiles(gdb, file, offsets, answers);
      return answers;
    },
  };
}
