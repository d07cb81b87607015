import type { Command } from 'commander';

const examples: Record<string, string[]> = {
  inspect: ['inspect build/libops.so', 'inspect build --search-path deps/lib --format json'],
  lint: ['lint src', "lint . --exclude 'third_party/**' --format sarif --output opvet.sarif"],
  run: [
    "run build/libops.so --op Scale --attr scale=2 --input '[1,2,3]' --expect '[2,4,6]'",
    'run build/libops.so --op demo::Gather --input 3x5 --input int64:indices.npy --save out',
    'run build --model net.onnx --input image=1x3x224x224 --expect scores=scores.npy --rtol 1e-3',
    'run build/libops.so --model tests/test_scale',
    'run build/libops.so --cases ops.opvet.json --case doubles --debug',
  ],
  check: [
    'check build/libops.so',
    'check build --runtime onnxruntime/lib/libonnxruntime.so',
    'check build --model net.onnx --require-run',
    'check build --against onnxruntime-1.16.3 --against .venv',
  ],
  trace: ['trace -- ./server --port 8000', 'trace --save run.opvet-trace -- python app.py'],
  model: [
    'model net.onnx build/libops.so',
    'model net.onnx build --provider CUDAExecutionProvider',
    'model models build',
  ],
  diff: [
    'diff released/libops.so build/libops.so',
    'diff released.json build',
    'diff released build --cases ops.opvet.json --model net.onnx',
  ],
  rules: ['rules'],
  'self-test': ['self-test', 'self-test --search-path deps/lib'],
};

const exitStatuses =
  '\n\nExit status: 0 no findings that fail the run, 1 findings, 2 could not do the job.';
const section = (lines: string[]) =>
  `\nExamples:\n${lines.map((line) => `  opvet ${line}`).join('\n')}`;

/** Gives each command's help its examples, and the program's the first of each. */
export function addExamples(program: Command): void {
  program.addHelpText(
    'after',
    section(Object.values(examples).flatMap((lines) => lines.slice(0, 1))) + exitStatuses,
  );
  for (const command of program.commands)
    command.addHelpText('after', section(examples[command.name()] ?? []));
}
