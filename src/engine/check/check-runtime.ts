// The runtime that the checks use, or why they have none.
import type { LibraryEvidence } from '../../data/library-evidence';
import { releaseOf, releaseOfFile } from '../../runtimes/onnxruntime/release';
import { lastStep, ofType } from '../load/listing';
import type { Load } from '../load/load-library';
import type { Outcome } from '../probe/child';
import { findRuntime } from '../load/runtime-search';
import type { Runtime } from '../load/runtime-search';

export interface CheckRuntime {
  chosen?: Runtime;
  /** Why checks that need a runtime cannot run. */
  lack?: string;
}

const howToName = 'with --runtime or the setting opvet.runtime.';
const nameAnother = `Name another ${howToName}`;

export function describeRuntime({ path, linkage, origin }: Runtime): string {
  return ['ONNX Runtime', releaseOfFile(linkage)?.name, `at ${path}, ${origin}`]
    .filter(Boolean)
    .join(' ');
}

export async function chooseCheckRuntime({
  files,
  job,
  loading,
  settings,
}: Load): Promise<CheckRuntime> {
  const chosen = await findRuntime(files, settings);
  if (!chosen) return { lack: `No ONNX Runtime was found. Name one ${howToName}` };

  const { oldestApi = 0 } = loading;
  if ((releaseOfFile(chosen.linkage)?.api ?? Infinity) < oldestApi) {
    return {
      chosen,
      lack: `This kind of plugin needs ONNX Runtime 1.${oldestApi} or later, and not ${describeRuntime(chosen)}. ${nameAnother}`,
    };
  }

  // A plugin that imports from the runtime loads only against that exact release.
  const linked = releaseOf(
    job.standIns.flatMap(({ symbols }) => symbols.flatMap(({ version }) => version ?? [])),
  );
  const isOther = linked && linked.name !== releaseOfFile(chosen.linkage)?.name;
  return {
    chosen,
    lack: isOther
      ? `The library links ONNX Runtime ${linked.name} exactly, so it cannot load into ${describeRuntime(chosen)}. ${nameAnother}`
      : undefined,
  };
}

/** Why a check could not begin, when that is a matter of which runtime was chosen. */
export function whyRuntimeFailed(
  { chosen }: CheckRuntime,
  listed: LibraryEvidence,
  outcome: Outcome,
): string | undefined {
  const failure = ofType(outcome.records, 'failure')[0]?.failure;
  if (!chosen || (outcome.ending.by === 'finishing' && !failure)) return undefined;
  const { inRuntime, registers } = lastStep(outcome);
  const loaderSays = failure?.cause === 'loader' ? `: ${failure.text}` : '';
  if (inRuntime) return `${describeRuntime(chosen)}, does not load${loaderSays}.`;
  if (loaderSays)
    return `The library does not load beside ${describeRuntime(chosen)}${loaderSays}.`;

  const wanted = listed.load?.insistsOnApi;
  return registers && wanted
    ? `The library is built for API ${wanted}, which is newer than ${describeRuntime(chosen)}. ${nameAnother}`
    : undefined;
}
