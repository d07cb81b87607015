// Windows has other ways to catch a fault and to end a hang.
import { expect, test } from 'vitest';
import { compileDll, useWine, windowsParts } from '../platforms/wine';
import { describeWith } from '../support/needs';
import { column, kernelSource, outlinesOf } from './support/kernels';
import { above, unruly } from './support/unruly';

describeWith(windowsParts, 'on Windows', () => {
  const wine = useWine();

  test('a kernel that misbehaves costs only its own attributes', async () => {
    const dll = compileDll(kernelSource(column(unruly, 0), { above }), { language: 'cc' });
    const { library, findings } = await wine.inspect(dll, '--timeout', '120');
    expect(outlinesOf(library)).toEqual(column(unruly, 1));
    expect([library.status, library.output, findings]).toEqual(['loaded', undefined, []]);
  });
});
