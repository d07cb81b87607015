// The parts of a traced run that were not checked, each under the name of its program.
import { statSync } from 'node:fs';
import path from 'node:path';
import { readLinkage } from '../../binary/read-binary';
import type { Blindness } from '../../data/incident';
import type { Launch } from '../../data/process';
import type { SkippedFile } from '../../data/report';
import type { Ledger } from '../../lifecycle/ledger';
import { fileKind } from '../files/file-kind';
import { isGone } from '../probe/descendants';
import { blindnessNotes } from './observer';

const setIdBits = 0o6000;
/** More than anyone reads, and fewer than a saved trace may hold. */
const mostListed = 200;

/** With these, the run was watched whole: one shape of fault goes unseen, or faults were left out. */
const onlyNoted: Blindness[] = ['other-allocator', 'many-incidents'];

function fileOf({ path: name, folder, search }: Launch): string {
  const inFolder = (...parts: string[]) =>
    folder ? path.resolve(folder, ...parts) : path.join(...parts);
  if (search === undefined) return inFolder(name);
  const candidates = search.split(':').map((each) => inFolder(each, name));
  return candidates.find((file) => fileKind(file) === 'file') ?? name;
}

function obstacleIn(file: string): string | undefined {
  const linkage = fileKind(file) === 'file' ? readLinkage(file).binary : undefined;
  if (!linkage) return undefined;
  if (linkage.architecture !== process.arch) return `is built for ${linkage.architecture}`;
  // The loader needs nothing either, and is run as a program by ldd.
  if (linkage.soname) return undefined;
  if (linkage.needed.length === 0) return 'is linked statically';
  if (statSync(file).mode & setIdBits) return 'is set-user-ID or set-group-ID';
  return linkage.needed.includes('libc.so.6') ? undefined : 'is not built on glibc';
}

function unwatchedPart(launch: Launch): SkippedFile {
  const file = fileOf(launch);
  const obstacle = obstacleIn(file);
  const reason = obstacle
    ? `It ${obstacle}, so Opvet could not watch it.`
    : 'The observer did not start in it, so it was not watched. It may have ended as it loaded, or run in a sandbox or with special rights.';
  return { path: file, reason };
}

/** `hasGrown` tells whether the journal was written to after it was read, by one that may since have gone. */
export function stillRunning({ unfinished }: Ledger, hasGrown: () => boolean): number[] {
  const running = unfinished.filter((id) => !isGone(id));
  return running.length === 0 && hasGrown() ? unfinished : running;
}

/** Why the run may hold more than was seen, with the programs concerned where they are known. */
export function blindSpotsOf(ledger: Ledger, running: number[]): Map<Blindness, string[]> {
  const spots = new Map(ledger.blindness.map((reason): [Blindness, string[]] => [reason, []]));
  const programsOf = (ids: number[]) => ids.flatMap((id) => ledger.programOf(id) ?? []);
  if (running.length > 0) spots.set('still-running', programsOf(running));
  if (ledger.shutOut.length > 0) spots.set('lost-events', programsOf(ledger.shutOut));
  return spots;
}

/** `program` stands in where no process can be named. */
export function skippedParts(
  unwatched: Launch[],
  spots: Map<Blindness, string[]>,
  program: string,
): SkippedFile[] {
  const unseen = [...spots]
    .filter(([blindness]) => !onlyNoted.includes(blindness))
    .flatMap(([blindness, files]) =>
      (files.length > 0 ? files : [program]).map((file) => ({
        path: file,
        reason: blindnessNotes[blindness],
      })),
    );
  const all = [...unseen, ...unwatched.map(unwatchedPart)];
  const distinct = [...new Map(all.map((part) => [JSON.stringify(part), part])).values()];
  if (distinct.length <= mostListed) return distinct;
  const reason = `${distinct.length - mostListed} more programs that it started were not watched.`;
  return [...distinct.slice(0, mostListed), { path: program, reason }];
}
