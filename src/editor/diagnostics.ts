// Findings as the Problems panel takes them.
import * as vscode from 'vscode';
import type { Location, RelatedPlace, Severity } from '../data/finding';
import { plainLine } from '../report/plain';
import type { RunFinding } from './edits/run-places';
import { rulePageLink } from './rule-page';

const levels: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

export function rangeOf(location: Location): vscode.Range {
  const { line = 1, column = 1, endLine = line, endColumn = column } = location;
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

/** A finding that is out of date stays as a hint, since nothing has shown that the fault is gone. */
export function diagnosticOf({
  rule,
  severity,
  message,
  location,
  related,
  outOfDate,
}: RunFinding) {
  const diagnostic = new vscode.Diagnostic(
    rangeOf(location),
    plainLine(outOfDate ? `Out of date: ${outOfDate} ${message}` : message),
    levels[outOfDate ? 'info' : severity],
  );
  diagnostic.source = 'opvet';
  diagnostic.code = { value: rule, target: rulePageLink(rule) };
  diagnostic.relatedInformation = related.map(
    (place) =>
      new vscode.DiagnosticRelatedInformation(
        new vscode.Location(vscode.Uri.file(place.location.path), rangeOf(place.location)),
        plainLine(place.message),
      ),
  );
  return diagnostic;
}

/** A mistake in one of Opvet's own files, which no rule judges. */
export function mistakeDiagnostic({ location, message }: RelatedPlace): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(location), plainLine(message));
  return Object.assign(diagnostic, { source: 'opvet' });
}
