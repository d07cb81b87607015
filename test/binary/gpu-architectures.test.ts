import { expect, test } from 'vitest';
import { opvet } from '../support/cli';
import { inspect } from '../support/inspect';
import { ortPlugin } from '../support/plugins';

const [ptx, machineCode] = [1, 2];

/** An entry of a container, in the assembler's words. */
const entry = (kind, architecture, { size = 4096, flags = 0 } = {}) =>
  `.short ${kind}, 1; .long 64; .quad ${size}; .long 0, 0, 0, ${architecture}, 0, 0, ${flags}, 0; .quad 0, 0; .zero ${size}`;

const container = (...entries) =>
  `.long 0xba55ed50; .short 1, 16; .quad 2f - 1f; 1: ${entries.join('; ')}; 2:`;

const pluginWith = (...containers) =>
  ortPlugin(undefined, {
    above: `__asm__(".pushsection .nv_fatbin, \\"a\\"; ${containers.join(' ')} .popsection");`,
  });

test('the GPUs of any kind of plugin are listed, without the empty code of the link step', async () => {
  const library = await pluginWith(
    container(entry(machineCode, 52, { size: 800 })),
    container(entry(ptx, 86), entry(machineCode, 100, { flags: 0x200000 }), entry(machineCode, 80)),
    container(entry(machineCode, 90, { flags: 0x100000 }), entry(machineCode, 80)),
  );
  expect(opvet(['inspect', library]).stdout).toContain(
    'Compiled for sm_80, sm_90a, sm_100f, compute_86',
  );
});

test('a damaged section gives what came before it', async () => {
  const { library } = await inspect(pluginWith(container(entry(machineCode, 80)), '.quad -1, -1;'));
  expect(library).toMatchObject({ status: 'loaded', gpuArchitectures: ['sm_80'] });
});
