// The probe of a plugin that was built with a sanitizer: how it is set up, and what it reports.
import { basename } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { findDependency } from '../../binary/library-search';
import type { LinkedFile } from '../../binary/library-search';
import { readBinary } from '../../binary/read-binary';
import type { ProbeRecord } from '../../data/probe';
import { isMilestone, stepMarking } from '../../data/sanitizer';
import type { StepReport } from '../../data/sanitizer';
import { ReportReader } from '../../lifecycle/sanitizer/reports';
import { concernsPlugin, placeReports } from './sanitizer-places';

/**
 * The first that fits is the one to preload. clang leaves the runtime out of a shared library, and
 * then gcc's serves. Each but the last ends the process, or does not load, unless it comes first.
 */
const sanitizers = [
  { name: 'asan', imported: '__asan_init', versions: [8, 6, 5] },
  { name: 'tsan', imported: '__tsan_init', versions: [2, 0] },
  { name: 'lsan', versions: [] },
  { name: 'ubsan', imported: '__ubsan_handle_', versions: [1] },
];

export const isSanitizerRuntime = /^lib(clang_rt\.)?(a|t|l|ub)san/;

/** The runtimes to preload, in order. `files` start with the plugin. */
export function sanitizersFor(files: LinkedFile[], searchPath: string[]): string[] {
  const [plugin] = files;
  if (plugin?.linkage.format !== 'elf') return [];
  const imports = files
    .filter(({ foundBy }) => !foundBy?.startsWith('system'))
    .filter(({ linkage }) => !isSanitizerRuntime.test(linkage.soname ?? ''))
    .flatMap(({ path }) => readBinary(path, () => false).binary?.imports ?? []);
  const linked = (pattern: string) =>
    files.find(({ linkage }) => new RegExp(`^lib${pattern}`).test(linkage.soname ?? ''));
  // Each of clang's own runtimes has the checks for undefined behavior in it.
  const ofClang = linked('clang_rt\\.(a|t|ub)san');
  if (ofClang) return [ofClang.path];
  return sanitizers.flatMap(({ name, imported, versions }) => {
    const isUsed = imported && imports.some((symbol) => symbol.name.startsWith(imported));
    const onSystem = (version: number) =>
      findDependency(`lib${name}.so.${version}`, plugin, searchPath) ?? [];
    const runtime = linked(`${name}\\.so`) ?? (isUsed ? versions.flatMap(onSystem)[0] : undefined);
    return runtime?.path ?? [];
  });
}

/** The user's own options come after these, and win. Opvet looks up the lines itself, which is faster. */
const usualOptions = {
  // Node's own malloc is not the sanitizer's to judge.
  ASAN_OPTIONS: 'symbolize=0:alloc_dealloc_mismatch=0:print_legend=0',
  TSAN_OPTIONS: 'report_thread_leaks=0:report_signal_unsafe=0:detect_deadlocks=0',
  LSAN_OPTIONS: '',
  UBSAN_OPTIONS: 'print_stacktrace=1',
};

/** These win, since reports would be lost without them. The memory check finds leaks, and none of Node's. */
const neededOptions = [
  'detect_leaks=0',
  'log_path=stderr',
  'color=never',
  'strip_path_prefix=""',
  'stack_trace_format="    #%n %p %F (%m+%o)"',
].join(':');

/** So that a quiet run of such a build is not taken for one without leaks. */
export function sanitizerNotes(runtimes: string[]): string[] {
  return runtimes.some((runtime) => /^lib(clang_rt\.)?[al]san/.test(basename(runtime)))
    ? ["LeakSanitizer is off in Opvet's own process. To find leaks, check the library's lifecycle."]
    : [];
}

/** What to add to the environment of a probe that has a sanitizer in it. */
export function sanitizerVariables(environment: NodeJS.ProcessEnv): Record<string, string> {
  const options = Object.entries(usualOptions).map(([name, usual]): [string, string] => {
    // Otherwise ThreadSanitizer changes the exit status after a report on Node.
    const status = name === 'TSAN_OPTIONS' ? 'exitcode=0' : '';
    return [name, [usual, environment[name], neededOptions, status].filter(Boolean).join(':')];
  });
  return { ...Object.fromEntries(options), [stepMarking.variable]: '1' };
}

/** Picks the reports out of a probe's output, however much else it prints. */
export class SanitizerOutput {
  private readonly isOn: boolean;
  private readonly decoder = new StringDecoder();
  private readonly marksBefore: number[] = [];
  private readonly reader = new ReportReader(undefined, () => this.marksBefore.push(this.marks));
  private marks = 0;
  private isMuted = false;

  constructor(environment: NodeJS.ProcessEnv) {
    this.isOn = stepMarking.variable in environment;
  }

  /** Gives the chunk back without the marks, and without what is muted. */
  take(chunk: Buffer): Buffer {
    if (!this.isOn) return chunk;
    const text = this.decoder.write(chunk).replaceAll(stepMarking.mute, '\n');
    for (const [index, part] of text.split(stepMarking.mark).entries()) {
      if (index > 0) this.marks++;
      // What the plugin printed last may lack the end of its line.
      this.reader.add(index > 0 ? `\n${part}` : part);
    }
    const end = this.isMuted ? 0 : chunk.indexOf(stepMarking.mute);
    this.isMuted = end >= 0;
    const mark = stepMarking.mark.charCodeAt(0);
    const shown = chunk.subarray(0, this.isMuted ? end : undefined);
    return Buffer.from(shown.filter((byte) => byte !== mark));
  }

  /** With their milestones and the user's lines. */
  async reports(records: ProbeRecord[]): Promise<StepReport[]> {
    if (!this.isOn) return [];
    this.reader.add('\n');
    const milestones = records.filter(isMilestone);
    const reports = this.reader.reports.map((report, index) => ({
      ...report,
      after: milestones[Math.min(this.marksBefore[index] ?? 0, milestones.length) - 1],
    }));
    await placeReports(reports);
    return reports.filter(concernsPlugin);
  }
}
