import fc from 'fast-check';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { choiceOf, choiceShape, offerFor } from '../../src/editor/trace/choice';
import { joinWords, parseCommand, splitWords } from '../../src/editor/trace/command-line';
import { launchOf, traceableIn } from '../../src/editor/trace/launch-configuration';
import { createLineEditor } from '../../src/editor/trace/line-editor';
import { scratchFolder } from '../support/scratch';

describe('a typed command', () => {
  test.each([
    ['  ./host   a b ', ['./host', 'a', 'b']],
    [`host "my model" 'a "b"' c\\ d`, ['host', 'my model', 'a "b"', 'c d']],
    [`host "" --name="a \\"b\\" \\n"`, ['host', '', '--name=a "b" \\n']],
    [`sh -c 'a | b' $HOME *`, ['sh', '-c', 'a | b', '$HOME', '*']],
  ])('%s is split', (text, words) => expect(splitWords(text)).toEqual(words));

  test.each([
    ['host "open', 'A " quote is not closed.'],
    ['host \\', 'ends in a backslash'],
    ['host > log', 'No shell runs the command, so > has no meaning'],
    ['A=1', 'Name a program'],
    ['', 'Name a program'],
  ])('%j is refused', (text, message) => expect(() => parseCommand(text)).toThrow(message));

  test('sets variables only before the program', () => {
    expect(parseCommand('A=1 B="x=y z" host C=2')).toEqual({
      command: ['host', 'C=2'],
      environment: { A: '1', B: 'x=y z' },
    });
  });

  test('any words survive being joined and split', () => {
    const words = fc.array(fc.string({ unit: 'binary-ascii' }));
    fc.assert(fc.property(words, (each) => void expect(splitWords(joinWords(each))).toEqual(each)));
  });
});

describe('a launch configuration', () => {
  const home = scratchFolder({ 'my app/.env': '# comment\nA=file\nB="two words"\n' });
  const folder = { name: 'app', path: path.join(home, 'my app') };
  const inFolder = (file) => path.join(folder.path, file);
  const scope = {
    folder,
    folders: [folder, { name: 'models', path: '/models' }],
    file: inFolder('src/main.c'),
    setting: (name) => ({ 'app.level': 3 })[name],
    command: async (id) => ({ 'cmake.launchTargetPath': '/out/host' })[id],
  };
  const launch = (fields, more) =>
    launchOf({ name: 'Run', type: 'cppdbg', request: 'launch', ...fields }, { ...scope, ...more });

  test('is offered only if it starts a program that can be watched', () => {
    const listed = [
      { name: 'native', type: 'lldb', request: 'launch' },
      { name: 'attach', type: 'lldb', request: 'attach' },
      { name: 'browser', type: 'chrome', request: 'launch' },
      null,
    ];
    expect(traceableIn(listed).map(({ name }) => name)).toEqual(['native']);
    expect(traceableIn('none')).toEqual([]);
  });

  test.each([
    [
      { program: '${fileDirname}/${fileBasenameNoExtension}', args: ['-v${config:app.level}'] },
      [inFolder('src/main'), '-v3'],
    ],
    [
      {
        type: 'lldb',
        program: '${command:cmake.launchTargetPath}',
        args: '${workspaceFolder} "a b"',
      },
      ['/out/host', folder.path, 'a b'],
    ],
    [
      { type: 'gdb', target: 'host', arguments: '${workspaceFolder:models}/m.onnx' },
      [inFolder('host'), '/models/m.onnx'],
    ],
    [{ program: 'host.exe', linux: { program: 'host' } }, [inFolder('host')]],
    [{ type: 'debugpy', program: '${relativeFile}' }, ['python3', 'src/main.c']],
    [
      {
        type: 'python',
        python: '/venv/python',
        pythonArgs: ['-u'],
        module: 'pytest',
        args: ['-x'],
      },
      ['/venv/python', '-u', '-m', 'pytest', '-x'],
    ],
  ])('%j gives its command', async (fields, command) => {
    expect((await launch(fields)).command).toEqual(command);
  });

  test.each([
    [{ environment: [{ name: 'A', value: '${workspaceFolderBasename}' }] }, { A: 'my app' }],
    [{ env: ['A=b=c'] }, { A: 'b=c' }],
    [
      { envFile: '.env', env: { A: 'own', C: null } },
      { A: 'own', B: 'two words', C: null },
    ],
  ])('%j gives its variables', async (fields, environment) => {
    expect(await launch({ program: 'host', cwd: 'build', ...fields })).toMatchObject({
      cwd: inFolder('build'),
      environment,
    });
  });

  test.each([
    [{}, 'it names no program.'],
    [{ program: 'host', args: 3 }, '"args" has the wrong type.'],
    [{ program: '${input:target}' }, 'Opvet cannot resolve ${input:target}.'],
    [{ program: '${constructor}' }, 'Opvet cannot resolve ${constructor}.'],
    [{ program: '${command:none}' }, '${command:none} has no value.'],
    [{ program: '${file}' }, '${file} needs a file in the active editor.'],
    [{ program: '${workspaceFolder:gone}' }, '${workspaceFolder:gone} names no open folder.'],
    [{ program: 'host', envFile: 'no.env' }, `its envFile ${inFolder('no.env')} cannot be read.`],
  ])('%j is refused with its cause', async (fields, cause) => {
    await expect(launch(fields, { file: undefined })).rejects.toThrow(
      `Cannot trace "Run": ${cause}`,
    );
  });
});

describe('a remembered choice', () => {
  const offer = (name, program) => ({ configuration: { name, program } });
  const offers = [offer('Run', 'first'), offer('Script', '${file}'), offer('Run', 'second')];
  const stored = (chosen) =>
    choiceShape.parse(JSON.parse(JSON.stringify(choiceOf(chosen, offers, '/a.py'))));

  test.each(offers)('leads back to $configuration.program', (chosen) => {
    expect(offerFor(stored(chosen), offers)).toBe(chosen);
  });

  test('keeps the active file only for a configuration that uses it', () => {
    expect(offers.map((each) => stored(each).file)).toEqual([undefined, '/a.py', undefined]);
  });

  test('is not taken for another of its name', () => {
    expect(() => offerFor(stored(offers[0]), offers.slice(1))).toThrow('"Run" have changed');
    expect(() => offerFor(stored(offers[0]), [])).toThrow('no launch configuration "Run"');
  });

  test('from the first release still repeats', () => {
    expect(offerFor(choiceShape.parse({ name: 'Script' }), offers)).toBe(offers[1]);
  });
});

test('typing is edited a line at a time', () => {
  const heard = [];
  const type = createLineEditor({
    echo() {},
    send: (text) => heard.push(text),
    end: () => heard.push('end'),
    interrupt: () => heard.push('interrupt'),
  });
  ['\x7fab🙂\x7f', '\x1b[A', 'c\r', 'one\r\ntwo\x04\x04\x03'].forEach(type);
  expect(heard).toEqual(['abc\n', 'one\n', 'two', 'end', 'interrupt']);
});
