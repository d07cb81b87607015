// Findings as the Problems panel takes them.
import * as vscode from 'vscode';
import type { Finding, Location, RelatedPlace, Severity } from '../data/finding';
import { plainLine } from '../report/plain';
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

export function diagnosticOf({ rule, severity, message, location, related }: Finding) {
  const diagnostic = new vscode.Diagnostic(rangeOf(location), plainLine(message), levels[severity]);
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
