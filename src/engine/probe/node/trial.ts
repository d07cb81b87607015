// Whether a program is a Node that can run the probe.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { thisMachine } from '../../../binary/machine';
import { readLinkage } from '../../../binary/read-binary';
import { fileKind } from '../../files/file-kind';
import { koffiModule, platform } from '../../self-test/installation';
import { childEnvironment } from '../environment';
import { olderGlibcOf } from './start-up-libraries';

export const oldestNode = 20;
const trialSeconds = 10;

/** `fault` follows the program's path in a sentence. */
export type Trial = { path: string; version: string; fault?: undefined } | { fault: string };

interface Answer {
  path: string;
  platform: string;
  versions: Record<string, string | undefined>;
  koffiError?: string;
}

const answerMark = 'opvet-node:';

/** Node itself is asked, as the program may be a version manager's script. The oldest must be able to parse this. */
const question = `
  var answer = { path: process.execPath, platform: process.platform + '-' + process.arch, versions: process.versions };
  try { require(${JSON.stringify(koffiModule)}); } catch (error) { answer.koffiError = error.message; }
  console.log('${answerMark}' + JSON.stringify(answer));`;

const firstLine = (text: string) => text.trim().split(/\r?\n/)[0]?.slice(0, 200) ?? '';

function answerIn(output: string): Answer | undefined {
  try {
    return JSON.parse(new RegExp(`${answerMark}(.*)`).exec(output)?.[1] ?? '') as Answer;
  } catch {
    return undefined;
  }
}

function ask(file: string): Promise<Answer | string> {
  const options = {
    // A version manager's script would obey a file of the project in the working folder.
    cwd: path.parse(process.execPath).root,
    env: childEnvironment({}, []),
    timeout: trialSeconds * 1000,
    killSignal: 'SIGKILL',
    windowsHide: true,
  } as const;
  return new Promise((resolve) => {
    const child = execFile(file, ['-'], options, (error, stdout, stderr) => {
      const complaint = firstLine(stderr) || error?.signal;
      if (typeof error?.code === 'string') resolve(`cannot be started (${error.code})`);
      else if (error?.killed) resolve(`did not answer within ${trialSeconds} s`);
      else
        resolve(answerIn(stdout) ?? `does not work as Node${complaint ? ` (${complaint})` : ''}`);
    });
    child.stdin?.on('error', () => undefined).end(question);
  });
}

function faultOfFile(file: string): string | undefined {
  const kind = fileKind(file);
  if (kind !== 'file') return kind ? 'is not a file' : 'does not exist';
  const { binary } = readLinkage(file);
  // The system would give an ELF file that it cannot run to the shell, as a script.
  return binary?.format === 'elf' && binary.architecture !== thisMachine.architecture
    ? `is built for ${binary.architecture}, not for ${platform}`
    : undefined;
}

function faultOfAnswer(answer: Answer): string | undefined {
  const { versions, koffiError } = answer;
  const imitator = ['electron', 'bun', 'deno'].find((name) => name in versions);
  if (imitator) return `is ${imitator}, not a plain Node`;
  if (parseInt(versions.node ?? '0') < oldestNode)
    return `is Node ${versions.node ?? ''}, and Opvet needs ${oldestNode} or later`;
  if (answer.platform !== platform) return `is built for ${answer.platform}, not for ${platform}`;
  if (koffiError) return `cannot load koffi (${firstLine(koffiError)})`;
  const glibc = olderGlibcOf(answer.path);
  return glibc && `runs on ${glibc}`;
}

export async function tryNode(file: string): Promise<Trial> {
  // Node throws some errors of starting a program, and passes others to the callback.
  const answer =
    faultOfFile(file) ??
    (await ask(file).catch(
      (error: unknown) => `cannot be started (${(error as NodeJS.ErrnoException).code ?? ''})`,
    ));
  if (typeof answer === 'string') return { fault: answer };
  const fault = faultOfAnswer(answer);
  return fault ? { fault } : { path: answer.path, version: answer.versions.node ?? '' };
}
