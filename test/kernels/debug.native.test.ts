import { expect, test } from 'vitest';
import { findProgram } from '../../src/binary/programs';
import { opvet } from '../support/cli';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { build, markedLine } from './support';

/** What gdb prints for these commands, once it has stopped. */
async function debug(source, flags, operator, commands) {
  const library = await build(source, newRelease, flags);
  const args = ['--runtime', newRelease.library, '--op', operator, '--input', 'float:[7,8]'];
  const { stdout, stderr } = opvet(['run', library, ...args, '--debug'], {
    input: [...commands, 'kill', 'quit', ''].join('\n'),
  });
  return stdout + stderr;
}

describeWith({ ...newRelease.needs, gdb: findProgram('gdb') }, 'run --debug', () => {
  test("stops at a C kernel's first line, and then at its write to an input", async () => {
    const printed = await debug('c-api.c', [], 'ChangesInput', ['continue', 'print *c->x@2']);
    expect(printed).toMatch(
      new RegExp(`#0 +compute [^#]*c-api.c:${markedLine('c-api.c', 'FIRST c')}\n`),
    );
    expect(printed).toMatch(
      new RegExp(`SIGSEGV[^]*c-api.c:${markedLine('c-api.c', 'HERE ChangesInput')}\n`),
    );
    expect(printed).toContain('{7, 8}');
  });

  test.for([
    ['Copies', 'class'],
    ['Doubles', 'lite'],
  ])("steps through the runtime's headers to the first line of %s", async ([operator, mark]) => {
    const printed = await debug('cxx-api.cc', ['-std=c++17'], operator, []);
    expect(printed).toMatch(
      new RegExp(`#0 [^]*cxx-api.cc:${markedLine('cxx-api.cc', `FIRST ${mark}`)}\n`),
    );
  });
});
