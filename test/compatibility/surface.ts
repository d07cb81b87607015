// What users' scripts and settings can depend on in one built checkout, as plain data.
import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { examplesFolder } from '../../scripts/examples.mjs';
import { incidents } from '../../scripts/incidents.mjs';
import { model, node } from '../model/support/encode';
import { opvet } from '../support/cli';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const leavesHandler = 'signal(SIGUSR1, (void (*)(int))one); ADD(new_op("Only"));';

/** A project, and the command lines to run in it, by title. */
export async function buildProject() {
  const folder = scratchFolder({
    'text.so': 'no library',
    'clean.cc': 'int main() {}',
    'net.onnx': model([node('test::Absent', ['x'], ['y'])]),
  });
  copyFileSync(path.join(examplesFolder, 'host/host.c'), path.join(folder, 'host.c'));
  // With no debug information a finding has no line, and its fingerprint is made from its message.
  const at = (name, ...flags) => ({ folder, name, flags: ['-g0', ...flags] });
  const [traced] = await Promise.all([
    incidents['unused-runtime'](folder, ['-DFAULTY']),
    ortPlugin(undefined, at('sound.so')),
    ortPlugin('abort();', at('crashes.so')),
    ortPlugin('Named local; ADD(fill(&local, "Local"));', at('local.so')),
    ortPlugin('void PyErr_Clear(void); PyErr_Clear();', at('python.so')),
    ortPlugin(undefined, { ...at('renamed.so'), entry: 'RegisterMyOps' }),
    ortPlugin(leavesHandler, at('handler.so')),
    mxnetPlugin('add("op", unary);', at('mxnet.so')),
  ]);
  const commands = {
    sound: ['inspect', 'sound.so', 'mxnet.so', '--timeout', '600'],
    broken: ['inspect', 'crashes.so', 'local.so', 'python.so', 'renamed.so', 'text.so'],
    'another entry point': ['inspect', 'renamed.so', '--entry', 'RegisterMyOps'],
    'a rule that is off': ['inspect', 'crashes.so', '--rule', 'plugin-crash=off'],
    'a missing file': ['inspect', 'absent.so'],
    'no library': ['inspect'],
    'an unknown flag': ['inspect', 'sound.so', '--no-such-flag'],
    checked: ['check', 'mxnet.so'],
    'checks that are skipped': ['check', 'sound.so'],
    'skipping that is allowed': ['check', 'sound.so', '--allow-skipped'],
    'a check that fails': ['check', 'handler.so', '--allow-skipped'],
    source: ['lint', 'host.c'],
    'clean source': ['lint', '.', '--exclude', 'host.c'],
    model: ['model', 'net.onnx', 'sound.so', '--runtime', npmRuntime],
    trace: ['trace', ...traced.slice(1)],
    'a hint that fails': ['trace', '--fail-on', 'info', ...traced.slice(1)],
  };
  return { folder, commands };
}

/** Each field as `its.path: type`. */
function fieldsOf(value, at = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${at}[]`));
  if (value === null || typeof value !== 'object')
    return [`${at}: ${value === null ? 'null' : typeof value}`];
  return Object.entries(value).flatMap(([name, item]) => fieldsOf(item, `${at}.${name}`));
}

export function resultOf(checkout, folder, [command, ...args]) {
  function run(format) {
    const output = path.join(scratchFolder({ report: '{}' }), 'report');
    const { status } = opvet([command, '--format', format, '--output', output, ...args], {
      cli: path.join(checkout, 'dist/cli.js'),
      cwd: folder,
      env: { ...process.env, CONDA_PREFIX: '', VIRTUAL_ENV: '' },
    });
    return { status, report: JSON.parse(readFileSync(output, 'utf8')) };
  }
  const { status, report } = run('json');
  const results = report.findings?.length > 0 ? run('sarif').report.runs[0].results : [];
  return {
    exit: status,
    fields: [...new Set(fieldsOf(report))].sort(),
    fingerprints: results.flatMap(({ ruleId, partialFingerprints }) =>
      Object.entries(partialFingerprints).map(
        ([name, value]) => `${ruleId} ${JSON.stringify({ [name]: value })}`,
      ),
    ),
  };
}

/** Everything that has a name, a line each. */
export function namesOf(checkout) {
  const cli = path.join(checkout, 'dist/cli.js');
  const help = (...command) => opvet([...command, '--help'], { cli }).stdout;
  const commands = help()
    .split('Commands:')[1]
    .split('\n\n')[0]
    .match(/(?<=^ {2})[a-z-]+/gm);
  const flagsOf = (command) => help(command).match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
  const { contributes } = JSON.parse(readFileSync(path.join(checkout, 'package.json'), 'utf8'));
  const { rules } = JSON.parse(opvet(['rules', '--format', 'json'], { cli }).stdout);
  return [
    ...commands
      .filter((command) => command !== 'help')
      .flatMap((command) => flagsOf(command).map((flag) => `opvet ${command} ${flag}`)),
    ...rules.map(({ id }) => `rule ${id}`),
    ...contributes.commands.map(({ command }) => `command ${command}`),
    ...contributes.problemMatchers.map(({ name }) => `problem matcher ${name}`),
    ...Object.entries(contributes.configuration.properties).map(
      ([name, setting]) => `setting ${name}: ${setting.type} = ${JSON.stringify(setting.default)}`,
    ),
  ];
}
