import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../data/input-error';
import { adoptProbes } from '../engine';
import { plainLines } from '../report/plain';
import { explainAddressLimit, needsLeanNode, runInLeanNode } from './address-space';
import { addCheck } from './check';
import { addDiff } from './diff';
import { addExamples } from './examples';
import { addInspect } from './inspect';
import { Interruption } from './interruption';
import { addLint } from './lint';
import { addModel } from './model';
import { exitStatus } from './output';
import { addRules } from './rules';
import { addRun } from './run';
import { addSelfTest } from './self-test';
import { addTrace } from './trace';

function fail(error: unknown): void {
  // Commander has already printed its help or its complaint.
  if (error instanceof CommanderError && error.exitCode === 0) return;
  process.exitCode = exitStatus.couldNot;
  if (error instanceof CommanderError || error instanceof Interruption) return;
  const cause = error instanceof InputError ? error.message : explainAddressLimit(error);
  if (cause !== undefined) console.error(`opvet: ${plainLines(cause).join('\n')}`);
  else console.error('opvet: internal error:', error);
}

const program = new Command('opvet')
  .description('Vets native plugins for ML runtimes.')
  .version(version)
  .showHelpAfterError('Run it with --help to see what it takes.')
  .enablePositionalOptions()
  .exitOverride();
addInspect(program);
addLint(program);
addRun(program);
addCheck(program);
addTrace(program);
addModel(program);
addDiff(program);
addRules(program);
addSelfTest(program);
addExamples(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(new InputError(`Cannot write the report: ${error.message}`));
});
// Node's own status for this is 1, which would read as findings.
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

export async function runProgram(ahead: Parameters<typeof adoptProbes>[0]): Promise<void> {
  const endUnused = adoptProbes(ahead);
  // Node exits with 0 when nothing is left that could end a wait.
  const failUnfinished = () => fail(new Error('Opvet stopped before it had finished.'));
  process.once('beforeExit', failUnfinished);
  // A traced program must get this process's descriptors and variables as they are.
  const isRerun = process.argv[2] !== 'trace' && needsLeanNode();
  if (isRerun) endUnused();
  // Unless it is given argv, commander reads the script's path as an argument under Electron.
  await (isRerun ? runInLeanNode() : program.parseAsync(process.argv)).catch(fail);
  process.off('beforeExit', failUnfinished);
  endUnused();
}
