// The user's severities and ignore comments, applied to findings as they are shown. A change of
// severity redraws what is known, and runs nothing again.
import type * as vscode from 'vscode';
import type { Finding } from '../data/finding';
import type { Trace } from '../data/trace';
import { applyPolicy, applyPolicyToTrace, policyOnDisk } from '../engine';
import type { FileResult } from '../engine';
import { placeOf } from './folders';
import type { Settings } from './settings';

export interface EditorPolicy {
  /** For the findings of libraries and models. */
  apply: (findings: Finding[]) => Finding[];
  applyToTrace: (trace: Trace) => Trace;
  /** With the comments of the text that was checked, which may be unsaved. */
  applyToSource: (result: FileResult) => FileResult;
  onChange: (listener: () => void) => vscode.Disposable;
}

export function createPolicy(context: vscode.ExtensionContext, settings: Settings): EditorPolicy {
  const rulesFor = (file: string) => settings.of(placeOf(file)?.folder).rules;
  // Rows are redrawn often, and Problems knows a finding by its object.
  let shown = new WeakMap<Finding, Finding[]>();
  context.subscriptions.push(settings.onChange(() => (shown = new WeakMap()), 'rules'));

  return {
    apply(findings) {
      const policy = policyOnDisk(rulesFor);
      return findings.flatMap((finding) => {
        const result = shown.get(finding) ?? applyPolicy([finding], policy);
        shown.set(finding, result);
        return result;
      });
    },
    applyToTrace: (trace) => applyPolicyToTrace(trace, policyOnDisk(rulesFor)),
    applyToSource(result) {
      const { findings, ignoreComments = [] } = result;
      const policy = { rulesFor, ignoreCommentsIn: () => ignoreComments };
      return { ...result, findings: applyPolicy(findings, policy) };
    },
    onChange: (listener) => settings.onChange(listener, 'rules'),
  };
}
