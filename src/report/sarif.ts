// SARIF 2.1.0, for code-scanning services.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Finding, Location, Severity } from '../data/finding';
import type { Report } from '../data/report';
import { noticesOf } from './notices';
import type { Notice } from './notices';
import { plainLine } from './plain';
import { asFirstReleased } from './released-wording';
import { shortPath } from './style';

export interface SarifOptions {
  /** Paths below this folder are written relative to it. */
  folder: string;
  version: string;
  rules: { id: string; summary: string }[];
  /** The text of a location's line, if it has one that can be read. */
  lineAt: (location: Location) => string | undefined;
}

const rootId = 'SRCROOT';
const levels: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

/** In SARIF's plain text, brackets make links and braces are placeholders. */
function sarifMessage(text: string) {
  return {
    text: plainLine(text)
      .replace(/[[\]\\]/g, '\\$&')
      .replace(/[{}]/g, '$&$&'),
  };
}

function locationOf(
  { path: file, line, column, endLine, endColumn }: Location,
  options: SarifOptions,
) {
  const short = shortPath(file, options);
  const artifactLocation = path.isAbsolute(short)
    ? { uri: pathToFileURL(short).href }
    : { uri: short.split(path.sep).map(encodeURIComponent).join('/'), uriBaseId: rootId };
  const region = line && { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation, region } };
}

/** The same after the project moves, and after lines are added above the finding. */
function identityOf({ rule, location, message }: Finding, options: SarifOptions): string {
  const subject =
    options.lineAt(location) ??
    asFirstReleased(message)
      .replaceAll(options.folder, '')
      .replace(/0x[\da-f]+|\d+/g, '');
  const parts = [
    rule,
    shortPath(location.path, options).replaceAll(path.sep, '/'),
    subject.replace(/\s+/g, ''),
  ];
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 32);
}

function resultsOf(findings: Finding[], options: SarifOptions) {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const { rule, severity, message, location, related } = finding;
    const identity = identityOf(finding, options);
    const occurrence = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, occurrence);
    return {
      ruleId: rule,
      ruleIndex: options.rules.findIndex(({ id }) => id === rule),
      level: levels[severity],
      message: sarifMessage(message),
      locations: [locationOf(location, options)],
      relatedLocations: related.map((place, id) => ({
        id,
        message: sarifMessage(place.message),
        ...locationOf(place.location, options),
      })),
      partialFingerprints: { 'opvet/v1': `${identity}:${occurrence}` },
    };
  });
}

function notificationOf({ level, text, path: file }: Notice, options: SarifOptions) {
  const locations = file === undefined ? undefined : [locationOf({ path: file }, options)];
  return { level, message: sarifMessage(text), locations };
}

export function sarifOf(report: Report, options: SarifOptions): object {
  const rules = options.rules.map(({ id, summary }) => ({
    id,
    shortDescription: { text: summary },
  }));
  const run = {
    tool: { driver: { name: 'Opvet', version: options.version, rules } },
    originalUriBaseIds: { [rootId]: { uri: pathToFileURL(options.folder + path.sep).href } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: report.incomplete === undefined,
        toolExecutionNotifications: noticesOf(report).map((each) => notificationOf(each, options)),
      },
    ],
    results: resultsOf(report.findings, options),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run],
  };
}
