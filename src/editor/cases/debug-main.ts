// The program of a Debug terminal. It runs the command line, and keeps the terminal open if that
// fails, since VS Code closes a terminal as soon as its program ends.
import { spawn } from 'node:child_process';
import { decodeLaunch, launchVariable } from './debug-launch';

const { [launchVariable]: encoded = '', ...inherited } = process.env;
const { args, cwd, environment } = decodeLaunch(encoded);

function waitForEnter(): void {
  console.log('\nPress Enter to close this terminal.');
  process.stdin.once('data', () => process.exit());
}

// Ctrl+C is for the debugger.
process.on('SIGINT', () => undefined);
spawn(process.execPath, args, { cwd, env: { ...inherited, ...environment }, stdio: 'inherit' })
  .on('error', (error) => console.error(error.message))
  .on('close', (status) => status !== 0 && waitForEnter());
