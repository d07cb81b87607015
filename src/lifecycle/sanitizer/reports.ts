// Finds the reports of AddressSanitizer and its relatives in what a process printed.
import { stripVTControlCharacters } from 'node:util';
import type { Site } from '../../data/incident';
import type { SanitizerReport } from '../../data/sanitizer';
import { asPrinted, printedFrame } from './frames';
import type { FrameResolver } from './frames';
import { headingOf, otherStackOf } from './headings';

const mostReports = 200;
const longestLine = 8192;
const mostLinesOfReport = 1000;
const mostFrames = 64;
const shownLines = 30;
const shownCharacters = 240;

const accessLine =
  /^\s*(?:atomic )?(read|write) of size (\d+)|The signal is caused by a (read|write) memory/i;

/** What a line adds to the report's message. */
function detailIn(line: string): string | undefined {
  const located = /^0x[\da-f]+ is (located .*?)(?: \[0x| defined in | \(0x|$)/.exec(line)?.[1];
  if (located)
    return located.replace('to the right of', 'after').replace('to the left of', 'before');
  const [, local, verb] = /'(.+)'.* <== Memory access at offset \d+ (.+) this/.exec(line) ?? [];
  if (local) return `which ${verb} the variable '${local}'`;
  const global = /^\s*Location is global ('.+?')/.exec(line)?.[1];
  return global && `in the global ${global}`;
}

/** Takes text in pieces of any size, and keeps a bounded amount of it. */
export class ReportReader {
  readonly reports: SanitizerReport[] = [];
  private rest = '';
  /** The report that is being read, with the stack that its next frame belongs to. */
  private open: { report: SanitizerReport; site?: Site; lines: number } | undefined;

  constructor(
    private readonly resolve: FrameResolver = asPrinted,
    private readonly onStart?: (report: SanitizerReport) => void,
  ) {}

  add(text: string): void {
    const lines = (this.rest + text).split('\n');
    this.rest = (lines.pop() ?? '').slice(-longestLine);
    for (const line of lines)
      this.takeLine(stripVTControlCharacters(line.slice(-longestLine)).trimEnd());
  }

  private takeLine(line: string): void {
    const heading = headingOf(line);
    if (heading) {
      this.open = undefined;
      if (this.reports.length === mostReports) return;
      const site: Site = { frames: [], places: [] };
      const report = { ...heading, site, others: [], text: line.slice(-shownCharacters) };
      this.open = { report, site, lines: 1 };
      this.reports.push(report);
      this.onStart?.(report);
    } else if (this.open) this.continueReport(this.open, line);
  }

  private continueReport(open: NonNullable<typeof this.open>, line: string): void {
    const { report } = open;
    const printed = printedFrame(line);
    const hasStack = report.site.frames.length > 0 || open.site !== report.site;
    // These have one stack at most and no last line, and the program's own output follows them.
    const isShort = report.fault === 'undefined-behavior' || report.tool === 'LeakSanitizer';
    if (line.startsWith('SUMMARY: ') || (isShort && !printed && (hasStack || open.lines > 4))) {
      this.open = undefined;
      return;
    }
    if (++open.lines > mostLinesOfReport) this.open = undefined;
    if (open.lines <= shownLines && (printed || !isShort))
      report.text += `\n${line.slice(0, shownCharacters)}`;

    if (printed) {
      const frame = this.resolve(printed);
      if (frame && open.site && open.site.frames.length < mostFrames) open.site.frames.push(frame);
    } else if (!isShort) this.takeProse(open, line, hasStack);
  }

  private takeProse(open: NonNullable<typeof this.open>, line: string, hasStack: boolean): void {
    const { report } = open;
    const what = otherStackOf(line);
    if (what) {
      open.site = { frames: [], places: [] };
      report.others.push({ what, site: open.site });
    } else if (hasStack) open.site = undefined;

    const [, sized, bytes, bySignal] = (!report.access && accessLine.exec(line)) || [];
    const access = (sized ?? bySignal)?.toLowerCase() as SanitizerReport['access'];
    report.access ??= access;
    const size = bytes ? ` of ${bytes} byte${bytes === '1' ? '' : 's'}` : '';
    const detail = access ? `a ${access}${size}` : detailIn(line);
    if (detail) report.message = [report.message, detail].filter(Boolean).join(', ');
  }
}

/** Frames are those printed with a module, as all are in the probe. */
export function sanitizerReports(text: string): SanitizerReport[] {
  const reader = new ReportReader();
  reader.add(`${text}\n`);
  return reader.reports;
}
