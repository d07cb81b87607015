// Windows has other ways to catch a fault and to end a hang.
import { expect, test } from 'vitest';
import { compileDll, useWine, windowsParts } from '../platforms/wine';
import { describeWith } from '../support/needs';
import { column, kernelSource, outlinesOf } from './support/kernels';
import { above, unruly } from './support/unruly';

/**
 * wine keeps handlers of its own in a chain at the start of the thread's block, and orders them by
 * stack address. On koffi's stack it so takes every exception for unhandled. 64-bit Windows has no such chain.
 */
const endWinesChain = '__asm__ volatile("movq $-1, %gs:0");';

describeWith(windowsParts, 'on Windows', () => {
  const wine = useWine();

  test('a kernel that misbehaves costs only its own attributes', async () => {
    const bodies = Object.entries(unruly).map(([name, [body]]) => [name, endWinesChain + body]);
    const dll = compileDll(kernelSource(Object.fromEntries(bodies), { above }), { language: 'cc' });
    const { library, findings } = await wine.inspect(dll, '--timeout', '120');
    expect(outlinesOf(library)).toEqual(column(unruly, 1));
    expect([library.status, library.output, findings]).toEqual(['loaded', undefined, []]);
  });
});
