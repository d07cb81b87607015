import path from 'node:path';
import { expect, test } from 'vitest';
import { opvetJson } from '../support/cli';
import { inspect, operatorsOf } from '../support/inspect';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { build, lineOf, newTorch, oldTorch, scene, sourceOf, torches } from './support';

const definitions = 'TORCH_LIBRARY(stage';
const kernels = 'TORCH_LIBRARY_IMPL(stage, CPU';

/** The scene, the finding's severity and words, and the text of its line. */
const faults = [
  ['bad-syntax', 'error', /does not parse at ",": broken\(Tensor x,, int n\)/, definitions],
  ['no-result', 'error', /does not parse: silent\(Tensor x\)\..*End it with what it/, definitions],
  ['long-syntax', 'error', /at ",": tall\(Tensor x, int a,, int b\) -> Tensor\. /, definitions],
  ['default-first', 'error', /PyTorch says: Non-default positional argument/, definitions],
  ['other-namespace', 'error', /your schema string\.\)\. That is in/, definitions],
  ['misplaced', 'warning', /kernel for stage_ops::negate.*defines stage::negate/, '/* misplaced'],
  ['too-few', 'error', /does not fit the schema of stage::shift.*number of arguments/, kernels],
  ['wrong-type', 'error', /does not fit the schema of stage::shift.*int vs float/, kernels],
  ['defined-twice', 'error', /defines stage::pair a second time/, definitions],
  ['two-signatures', 'error', /two kernels of stage::same with different/, 'IMPL(stage, Meta'],
  ['second-namespace', 'error', /defines the namespace stage twice/, 'MAKE_TORCH_LIBRARY'],
  ['misspelt', 'warning', /kernel for stage::negaet.*defines stage::negate/, '"negaet"'],
  ['override', 'warning', /CPU kernel for stage::same, which has one already/, kernels],
  ['override-aten', 'warning', /CPU kernel for aten::neg, which has one/, 'IMPL(aten, CPU'],
  ['no-effect', 'info', /stage::clear, which returns nothing and declares no/, 'clear(Tensor'],
];

for (const torch of torches)
  describeWith(torch.needs, `in PyTorch ${torch.version}`, () => {
    const play = (name) => inspect(scene(name, torch), { torch: torch.prefix });

    test('a sound library lists every way of registering, and is silent', async () => {
      const { library, findings } = await play('sound');
      expect(findings).toEqual([]);
      expect(library.unload.verdict).toBe('never');
      expect(
        operatorsOf(library).map(({ id, schema, kernels }) => [id, schema, kernels.join()]),
      ).toEqual([
        ['aten::neg', 'aten::neg(Tensor self) -> Tensor', 'PrivateUse1'],
        ['older::negate', 'older::negate(Tensor _0) -> Tensor _0', 'CompositeImplicitAutograd'],
        ['stage::clear', 'stage::clear(Tensor(a!) x) -> ()', 'CPU'],
        ['stage::defined_in_python', undefined, 'CPU'],
        ['stage::for_python', 'stage::for_python(Tensor x) -> Tensor', ''],
        ['stage::inferred', 'stage::inferred(Tensor _0) -> Tensor _0', 'CompositeImplicitAutograd'],
        ['stage::later', 'stage::later(int n) -> int', ''],
        ['stage::negate', 'stage::negate(Tensor x) -> Tensor', 'CPU,Meta'],
        ['stage::shift.by', 'stage::shift.by(Tensor x, float by=1.5) -> Tensor', 'CPU'],
      ]);
      expect(library.operators.at(-1).code).toEqual([
        { path: sourceOf('scenes'), line: lineOf('scenes', '"shift.by(') },
      ]);
    });

    test('a fault of RegisterOperators is not laid on the block before it', async () => {
      const { findings } = await play('legacy-unfit');
      expect(findings).toHaveLength(1);
      expect(findings[0].message).toMatch(/does not fit the schema of older::f/);
      expect(findings[0].message).not.toContain('TORCH_LIBRARY');
      expect(findings[0].location?.line).toBeUndefined();
    });

    test.each(faults)('%s', async (name, severity, words, text) => {
      const { findings } = await play(name);
      expect(findings).toMatchObject([
        { rule: 'invalid-registration', severity, message: expect.stringMatching(words) },
      ]);
      expect(findings[0].location.path).toBe(sourceOf('scenes'));
      // One that PyTorch accepts is on the first line of its block that names it.
      if (name !== 'no-effect') expect(findings[0].location.line).toBe(lineOf('scenes', text));
    });
  });

describeWith(newTorch.needs, 'a PyTorch library', () => {
  const torch = newTorch.prefix;

  test('may have operators whose names are alike', async () => {
    expect((await inspect(scene('relatives'), { torch })).findings).toEqual([]);
  });

  test('with no operators says so', async () => {
    const { library, findings } = await inspect(scene('nothing'), { torch });
    expect(findings).toEqual([]);
    expect(library.status).toBe('loaded');
    expect(library.notes.join()).toContain('registers no operators');
  });

  test.each([
    ['throws', /throws as it loads: no licence file/],
    ['crashes', /TORCH_LIBRARY\(stage\)/],
  ])('that %s is told where', async (name, words) => {
    const { findings } = await inspect(scene(name), { torch });
    expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(words)]);
  });

  test('may not define the namespace of another that is given with it', async () => {
    const folder = scratchFolder();
    await Promise.all(['sound', 'twin'].map((name) => scene(name, newTorch, folder)));
    const { exit, findings } = opvetJson(['inspect', folder, '--torch', torch]);
    expect(exit).toBe(1);
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/libtwin\.so.*stage.*libsound\.so/),
    ]);
  });

  test.each([
    ['sound', 0, 'passed'],
    ['exit-crash', 1, 'crashed'],
  ])('%s is checked at load and at exit', async (name, status, atExit) => {
    const { exit, checks } = opvetJson(['check', await scene(name), '--torch', torch]);
    expect(checks.map((check) => [check.name, check.status])).toEqual([
      ['load', 'passed'],
      ['process-exit', atExit],
    ]);
    expect(exit).toBe(status);
  });
});

describeWith({ ...oldTorch.needs, ...newTorch.needs }, 'a library of another build', () => {
  const boxed = (flags) => build('boxed', oldTorch, path.join(scratchFolder(), 'boxed.so'), flags);

  test('loads with its kernels on the wrong keys', async () => {
    const library = await boxed(['-O2']);
    expect((await inspect(library, { torch: oldTorch.prefix })).findings).toEqual([]);
    expect((await inspect(library, { torch: newTorch.prefix })).findings).toMatchObject([
      {
        rule: 'abi-mismatch',
        severity: 'error',
        message: expect.stringMatching(/another release.*CPU kernels of boxed are registered for/),
      },
    ]);
  });

  test('has the other string ABI', async () => {
    const library = await boxed(['-D_GLIBCXX_USE_CXX11_ABI=0']);
    expect((await inspect(library, { torch: oldTorch.prefix })).findings).toMatchObject([
      { rule: 'abi-mismatch', message: expect.stringContaining('-D_GLIBCXX_USE_CXX11_ABI=1') },
    ]);
  });
});
