// The files whose code a traced run used, so that a later build of one can be noticed.
import { stat } from 'node:fs/promises';
import type { Ledger } from '../../lifecycle/ledger';
import { stampOf } from '../files/file-stamp';
import { isForeign, isHostCode } from './places';

export interface TracedBuild {
  path: string;
  /** Absent if the file was replaced while the program still ran. */
  stamp?: string;
}

/** The journal's clock is the one of `hrtime`, in microseconds. */
const dateOf = (time: number) =>
  Date.now() - (Number(process.hrtime.bigint()) / 1000 - time) / 1000;

async function buildOf(path: string, loadedAt: number): Promise<TracedBuild[]> {
  const [stamp, status] = [await stampOf(path), await stat(path).catch(() => undefined)];
  // A program may make a library for itself, and delete it.
  if (!stamp || !status) return [];
  // A date that has yet to come is from another machine's clock.
  const wasReplaced = dateOf(loadedAt) + 1 < status.mtimeMs && status.mtimeMs <= Date.now() + 1;
  return [wasReplaced ? { path } : { path, stamp }];
}

/** The user's programs and libraries, and the runtime. */
export async function buildsOf({ loaded }: Ledger): Promise<TracedBuild[]> {
  const theirs = [...loaded].filter(([path]) => !isForeign(path) || isHostCode(path));
  return (await Promise.all(theirs.map(([path, time]) => buildOf(path, time)))).flat();
}
