// The findings of a traced program's sanitizers.
import path from 'node:path';
import type { Finding } from '../../data/finding';
import type { TimedReport } from '../../data/sanitizer';
import { distinctFaults, isLeak, sanitizerFinding, usersReports } from '../../rules/sanitizer';
import { fileKind } from '../files/file-kind';
import { placeReports } from './sanitizer-places';

export interface Sanitized {
  judged: { finding: Finding; time: number }[];
  notes: string[];
}

/** The compiler's spelling of a path is of use only if it leads to the file from here. */
function findStatedFile({ report }: TimedReport, cwd = '.'): void {
  const { statedAt } = report;
  const file = statedAt && path.resolve(cwd, statedAt.path);
  if (statedAt && file && fileKind(file) === 'file') statedAt.path = file;
}

export async function judgeSanitized(all: TimedReport[], cwd?: string): Promise<Sanitized> {
  const notes = new Set<string>();
  for (const program of new Set(all.map((each) => each.program))) {
    const reports = all.filter((each) => each.program === program).map(({ report }) => report);
    const caveat = await placeReports(reports, program);
    if (caveat) notes.add(caveat);
  }
  for (const each of all) findStatedFile(each, cwd);

  const leaks = all.filter(({ report }) => isLeak(report));
  if (leaks.some(({ report }) => report.site.places.length === 0))
    notes.add(
      'LeakSanitizer also reported leaks with none of your code in their stacks, and those are not findings. For whole stacks, add fast_unwind_on_malloc=0 to ASAN_OPTIONS or LSAN_OPTIONS.',
    );
  const kept = new Set(usersReports(all.map(({ report }) => report)));
  const judged = all
    .filter(({ report }) => kept.has(report))
    .map(({ report, program, time }) => ({
      finding: sanitizerFinding(report, { file: program }),
      time,
    }));
  return { judged: distinctFaults(judged, ({ finding }) => finding), notes: [...notes] };
}
