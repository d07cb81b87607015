// Run Case, Debug Case, Show Result and Accept Outputs: from a lens, the result's page or the palette.
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { notify } from '../notify';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import type { CaseFiles } from './case-files';
import { isCaseRef, refOf } from './case-ref';
import type { CaseRef } from './case-ref';
import type { CaseResults } from './case-results';
import type { CaseTests } from './case-tests';
import type { ResultPanel } from './result-panel';

export interface CaseCommandParts {
  files: CaseFiles;
  results: CaseResults;
  tests: CaseTests;
  panel: ResultPanel;
  debug: (ref: CaseRef, library?: string) => Promise<void>;
  log: Log;
}

async function pickCase(files: CaseFiles, placeHolder: string): Promise<CaseRef | undefined> {
  await files.search();
  const items = files.all().flatMap(({ path, cases }) =>
    cases.map((given) => ({
      label: inertLine(given.name),
      description: inertLine(`${given.operator} · ${shortPath(path)}`),
      ref: refOf(given),
    })),
  );
  if (items.length > 0)
    return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))
      ?.ref;
  notify('info', 'This workspace has no case.', {
    title: 'Run Operator…',
    command: 'opvet.runOperator',
  });
  return undefined;
}

export function registerCaseCommands({
  files,
  results,
  tests,
  panel,
  debug,
  log,
}: CaseCommandParts) {
  async function run(ref: CaseRef, library?: string): Promise<void> {
    requireTrust('Testing an operator');
    const progress = {
      location: vscode.ProgressLocation.Window,
      title: inertLine(`Running ${ref.name}`),
    };
    panel.tell(ref, 'Running…');
    try {
      const error = await vscode.window.withProgress(progress, () => tests.runOne(ref, library));
      if (error) throw new InputError(error);
    } finally {
      panel.tell(ref, '');
    }
    const latest = results.of(ref);
    if (latest) await panel.show(ref, latest.result);
  }

  async function show(ref: CaseRef): Promise<void> {
    const latest = results.of(ref);
    if (latest)
      await (latest.isTrimmed ? run(ref, latest.result.library) : panel.show(ref, latest.result));
  }

  async function accept(ref: CaseRef): Promise<void> {
    // This drops the result if the case has just been edited.
    await files.caseAt(ref);
    const latest = results.of(ref);
    if (!latest || latest.isTrimmed)
      throw new InputError(`There is no result of "${ref.name}" as it is now. Run it first.`);
    await (await import('./accept-outputs')).acceptOutputs(latest, files);
    await run(ref, latest.result.library);
  }

  function forCase(
    action: (ref: CaseRef, library?: string) => Promise<void>,
    choose: () => Promise<CaseRef | undefined>,
  ) {
    return async (given: unknown, library: unknown) => {
      const ref = isCaseRef(given) ? given : await choose();
      if (ref) await action(ref, typeof library === 'string' ? library : undefined);
    };
  }
  const pick = (placeHolder: string) => () => pickCase(files, placeHolder);
  const shownCase = async () => panel.current() ?? pickCase(files, 'Case whose outputs to accept');

  return vscode.Disposable.from(
    registerCommand('opvet.runCase', log, forCase(run, pick('Case to run'))),
    registerCommand('opvet.debugCase', log, forCase(debug, pick('Case to debug'))),
    registerCommand('opvet.showResult', log, (ref) => isCaseRef(ref) && show(ref)),
    registerCommand('opvet.acceptOutputs', log, forCase(accept, shownCase)),
  );
}
