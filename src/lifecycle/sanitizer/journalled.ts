// The reports of one traced process, from the text that the observer copied.
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { EventOf } from '../../data/event';
import type { Frame, Site } from '../../data/incident';
import type { SanitizerReport } from '../../data/sanitizer';
import type { AddressSpace } from '../address-space';
import type { PrintedFrame } from './frames';
import { ReportReader } from './reports';

export class JournalledReports {
  private readonly decoder = new StringDecoder();
  private readonly reader: ReportReader;
  /** The observer's own stack for the report whose first line comes next. */
  private nextSite: Site | undefined;

  constructor(
    private readonly space: AddressSpace,
    onReport: (report: SanitizerReport) => void,
  ) {
    this.reader = new ReportReader(
      (printed) => this.frameOf(printed),
      (report) => {
        if (this.nextSite && report.fault === 'undefined-behavior')
          report.site = { frames: this.nextSite.frames, places: [] };
        this.nextSite = undefined;
        onReport(report);
      },
    );
  }

  noteStack(event: { stack?: number[] }): void {
    this.nextSite = this.space.siteOf(event);
  }

  /** The observer writes each byte as one character. */
  noteText({ text }: EventOf<'sanitizer-text'>): void {
    this.reader.add(this.decoder.write(Buffer.from(text, 'latin1')));
  }

  private frameOf({ address, module: name, offset }: PrintedFrame): Frame | undefined {
    const { space } = this;
    if (address !== undefined) {
      const module = space.at(address) ?? space.formerlyAt(address);
      return module && { module: module.path, offset: address - module.base };
    }
    if (name === undefined || offset === undefined) return undefined;
    // ThreadSanitizer prints a module's name without its folder, and a link's name for the file's.
    const start = path.basename(name);
    const module =
      space.modules.find((each) => path.basename(each.path) === start) ??
      space.modules.find((each) => path.basename(each.path).startsWith(`${start}.`));
    return module && { module: module.path, offset };
  }
}
