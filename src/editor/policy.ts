// The user's severities and ignore comments, applied to findings as they are shown. A change of
// severity redraws what is known, and runs nothing again.
import * as vscode from 'vscode';
import type { Finding } from '../data/finding';
import type { Trace } from '../data/trace';
import { applyPolicy, applyPolicyToTrace, ignoreCommentsOf } from '../engine';
import type { FileResult } from '../engine';
import type { Edits } from './edits/watch-edits';
import { placeOf } from './folders';
import type { Settings } from './settings';

export interface EditorPolicy {
  /** For what runs have found. A comment counts where the finding's line is now, saved or not. */
  apply: (findings: Finding[]) => Finding[];
  applyToTrace: (trace: Trace) => Trace;
  /** With the comments of the text that was checked, which may be unsaved. */
  applyToSource: (result: FileResult) => FileResult;
  onChange: (listener: () => void) => vscode.Disposable;
}

export function createPolicy(
  context: vscode.ExtensionContext,
  settings: Settings,
  edits: Edits,
): EditorPolicy {
  const rulesFor = (file: string) => settings.of(placeOf(file)?.folder).rules;
  const ignoreCommentsIn = (file: string) => ignoreCommentsOf(edits.current(file) ?? '');
  const changes = new vscode.EventEmitter<void>();
  // Rows are redrawn often, and Problems knows a finding by its object.
  let shown = new WeakMap<Finding, Finding[]>();
  /** The latest account of each fault that has been judged. */
  const judged = new Map<string, Finding>();

  const judge = (finding: Finding) =>
    applyPolicy([edits.place(finding)], { rulesFor, ignoreCommentsIn }).map(({ severity }) =>
      severity === finding.severity ? finding : { ...finding, severity },
    );

  function asShown(finding: Finding): Finding[] {
    const known = shown.get(finding);
    if (known) return known;
    const result = judge(finding);
    shown.set(finding, result);
    judged.set(JSON.stringify([finding.key, finding.location]), finding);
    return result;
  }

  function startOver(): void {
    shown = new WeakMap();
    judged.clear();
    changes.fire();
  }

  const hasTurned = (finding: Finding) => judge(finding).length !== asShown(finding).length;
  context.subscriptions.push(
    changes,
    settings.onChange(startOver, 'rules'),
    edits.onDidChange(() => [...judged.values()].some(hasTurned) && startOver()),
  );

  return {
    apply: (findings) => findings.flatMap(asShown),
    applyToTrace(trace) {
      // A trace keeps the lines of its run, so each comment is put back on those.
      const silenced = trace.findings.filter((finding) => asShown(finding).length === 0);
      const commentsAtRun = (file: string) =>
        silenced.flatMap(({ rule, location: { path, line } }) =>
          path === file && line ? { rules: [rule], firstLine: line, lastLine: line } : [],
        );
      return applyPolicyToTrace(trace, { rulesFor, ignoreCommentsIn: commentsAtRun });
    },
    applyToSource(result) {
      const { findings, ignoreComments = [] } = result;
      const policy = { rulesFor, ignoreCommentsIn: () => ignoreComments };
      return { ...result, findings: applyPolicy(findings, policy) };
    },
    onChange: (listener) => changes.event(listener),
  };
}
