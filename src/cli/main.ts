#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../data/input-error';
import { plainLines } from '../report/plain';
import { addCheck } from './check';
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
  if (error instanceof InputError) console.error(`opvet: ${plainLines(error.message).join('\n')}`);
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
addRules(program);
addSelfTest(program);
addExamples(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(new InputError(`Cannot write the report: ${error.message}`));
});
program.parseAsync().catch(fail);
