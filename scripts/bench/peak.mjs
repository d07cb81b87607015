import path from 'node:path';
import { compile } from '../compile.mjs';
import { root } from '../paths.mjs';
import { execute, workFolder } from './measure.mjs';

let sampler;

/** The most memory that a program and its descendants hold at one time, in MB. */
export async function peakOfFamily(program, args, options) {
  sampler ??= compile(path.join(root, 'scripts/bench/peak.c'), path.join(workFolder, 'peak'));
  const { stdout } = execute(await sampler, [program, ...args], options);
  return (Number(stdout.trim().split('\n').at(-1)) * 1024) / 1e6;
}
