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
  /** `page` is the rule's manual, in Markdown. */
  rules: { id: string; summary: string; page: string }[];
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
  { path: file, line = 1, column = 1, endLine = line, endColumn = column + 1 }: Location,
  options: SarifOptions,
) {
  const short = shortPath(file, options);
  const artifactLocation = path.isAbsolute(short)
    ? { uri: pathToFileURL(short).href }
    : { uri: short.split(path.sep).map(encodeURIComponent).join('/'), uriBaseId: rootId };
  // Code scanning refuses a result without all four, so a whole file stands at its first character.
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation, region } };
}

/** The same after the project moves, and after lines are added above the finding. */
function identityOf({ rule, key, location, message }: Finding, options: SarifOptions): string {
  const subject =
    // Its digits count: to dismiss a break of Conv1 must not dismiss one of Conv2.
    (rule === 'breaking-change' ? key : undefined) ??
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
      partialFingerprints: {
        'opvet/v1': `${identity}:${occurrence}`,
        // The only one that GitHub reads.
        primaryLocationLineHash: `${identity.slice(0, 16)}:${occurrence}`,
      },
    };
  });
}

function notificationOf({ level, text, path: file, line }: Notice, options: SarifOptions) {
  const locations = file === undefined ? undefined : [locationOf({ path: file, line }, options)];
  return { level, message: sarifMessage(text), locations };
}

function ruleOf({ id, summary, page }: SarifOptions['rules'][number]) {
  // The pages and headings to which it links are not where this is read.
  const markdown = page
    .replace(/^# .*\s+/, '')
    .replace(/\[([^\]]+)\]\((?:[\w./-]*\.md|#)[^)]*\)/g, '$1');
  const [lead = summary] = markdown.split(/\r?\n\r?\n/);
  // A brace would start a placeholder.
  const literal = (text: string) => text.replace(/[{}]/g, '$&$&');
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: literal(lead.replace(/\s+/g, ' ').replaceAll('`', '')) },
    help: { text: literal(markdown), markdown },
  };
}

export function sarifOf(report: Report, options: SarifOptions): object {
  const rules = options.rules.map(ruleOf);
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
