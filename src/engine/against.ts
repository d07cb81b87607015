// `--against`: one job on each of several runtimes, and one report of them all.
import { dirname } from 'node:path';
import { libraryPath } from '../binary/library-path';
import { identityOf } from '../data/finding';
import type { Finding } from '../data/finding';
import { InputError } from '../data/input-error';
import type { Library } from '../data/library';
import type { Report } from '../data/report';
import type { LoadSettings } from '../data/settings';
import { profiles } from '../runtimes';
import { profileOf } from '../runtimes/identify';
import type { Configuration } from './configuration/configuration';
import { fileKind } from './files/file-kind';

interface Column {
  name: string;
  path: string;
  report: Report;
}

/** The settings that make a file or folder the host of each runtime that it has. */
function settingsFor(path: string): LoadSettings {
  if (!fileKind(path)) throw new InputError(`There is no runtime at ${path}.`);
  const named: LoadSettings = {};
  for (const { host, hostSetting = 'runtime' } of profiles) {
    try {
      if (host?.checkSettings?.({ [hostSetting]: path })) named[hostSetting] = path;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  if (Object.keys(named).length > 0) return named;
  throw new InputError(
    `--against names ${path}, which has no runtime for this machine. Name a libonnxruntime, a release's folder or a Python environment.`,
  );
}

/** Named after the hosts that its libraries got. Nothing if they got none. */
async function columnOf(report: Report): Promise<Column | undefined> {
  const hosts = report.libraries.flatMap(({ kind, host }) =>
    host ? { ...host, name: `${profileOf(kind)?.hostName ?? ''} ${host.release}` } : [],
  );
  const [first] = hosts;
  const name = [...new Set(hosts.map((host) => host.name))].join(' and ');
  return first && { name, path: await libraryPath(first.path), report };
}

/** A release's folder may have its library under several names. */
const isSameRuntime = (one: Column, other: Column) =>
  one.name === other.name && dirname(one.path) === dirname(other.path);

/** A fault that only some of the runtimes show says which. */
function mergedFindings(columns: Column[]): Finding[] {
  const seen = new Map<string, { finding: Finding; names: Set<string> }>();
  for (const { name, report } of columns)
    for (const finding of report.findings) {
      const identity = identityOf(finding) + finding.severity;
      const entry = seen.get(identity) ?? { finding, names: new Set() };
      seen.set(identity, entry);
      entry.names.add(name);
    }
  return [...seen.values()].map(({ finding, names }) =>
    names.size === columns.length
      ? finding
      : { ...finding, message: `On ${[...names].join(' and ')}: ${finding.message}` },
  );
}

function merged(columns: [Column, ...Column[]]): Report {
  const [{ report: first }] = columns;
  const tagged = <T>(rowsOf: (report: Report) => T[] | undefined) =>
    columns.flatMap(({ name, report }) =>
      (rowsOf(report) ?? []).map((row) => ({ ...row, runtime: name })),
    );
  const skipped = columns.flatMap(({ report }) => report.skipped);
  return {
    ...first,
    runtimes: columns.map(({ name, path }) => ({ name, path })),
    checks: tagged(({ checks }) => checks),
    runs: tagged(({ runs }) => runs),
    findings: mergedFindings(columns),
    skipped: [...new Map(skipped.map((each) => [JSON.stringify(each), each])).values()],
    incomplete: columns.map(({ report }) => report.incomplete).find(Boolean),
  };
}

/** The others did not meet this runtime, so they passed nothing on it. */
function narrowedTo(libraries: Library[], report: Report): Report {
  const isOwn = ({ library }: { library: string }) =>
    libraries.some(({ path }) => path === library);
  return {
    ...report,
    libraries,
    checks: report.checks.filter(isOwn),
    runs: report.runs?.filter(isOwn),
  };
}

/** Does `job` as configured, and then on each further runtime. One at a time, so that none slows another. */
export async function onEachRuntime(
  configuration: Configuration,
  further: string[],
  job: (configuration: Configuration) => Promise<Report>,
): Promise<Report> {
  const choices = further.map((path) => ({ path, settings: settingsFor(path) }));
  const own = await job(configuration);
  const usual = further.length > 0 ? await columnOf(own) : undefined;
  const columns = usual ? [usual] : [];
  for (const { path, settings } of choices) {
    const flags = { ...configuration.flags, ...settings };
    const report = await job({ ...configuration, ...settings, flags });
    // A library that does not load may have got no host, and has its own findings.
    const users = report.libraries.filter(
      ({ kind, host, status }) =>
        (host ?? status !== 'loaded') && settings[profileOf(kind)?.hostSetting ?? 'runtime'],
    );
    if (users.length === 0)
      throw new InputError(`--against names ${path}, and none of the libraries uses that runtime.`);
    // The first column has the libraries that need no runtime.
    const column = await columnOf(columns.length > 0 ? narrowedTo(users, report) : report);
    if (!column || columns.some((each) => isSameRuntime(each, column))) continue;
    const isNamesake = columns.some(({ name }) => name === column.name);
    columns.push(
      isNamesake ? { ...column, name: `${column.name} (${columns.length + 1})` } : column,
    );
  }
  const [first, ...others] = columns;
  return first ? merged([first, ...others]) : own;
}
