// A load in the desktop editor's executable, which is the last choice.
import { resolveDependencies } from '../../binary/dependency-tree';
import { searchPathOf } from '../../binary/search-path';
import type { Library } from '../../data/library';
import type { LoadSettings } from '../../data/settings';
import { profileOf } from '../../runtimes/identify';
import { howToGetNode } from '../probe/node/choice';
import type { ChosenNode } from '../probe/node/choice';
import { explainObstacle, libraryObstacle, sanitizerObstacle } from './editor-obstacles';
import type { LoadPlan } from './load-plan';

/** Why the plugin, and why its real host, cannot be loaded in the editor's executable. */
export function obstaclesIn(
  editor: string,
  { job, files, sanitizers, found }: LoadPlan,
  settings: LoadSettings,
): { pluginObstacle?: string; hostObstacle?: string } {
  const ofPlugin =
    sanitizerObstacle(settings, sanitizers) ??
    libraryObstacle(editor, files, settings, profileOf(job.kind)?.isHostLibrary);
  if (ofPlugin) return { pluginObstacle: explainObstacle(job.path, ofPlugin) };
  if (!found) return {};
  const root = { path: found.path, linkage: found.linkage };
  const hostFiles = resolveDependencies(root, searchPathOf(settings)).files;
  const ofHost = libraryObstacle(editor, hostFiles, settings);
  return { hostObstacle: ofHost && explainObstacle(found.path, ofHost) };
}

/** What a listing must say of the program that made it. The files do not show what a plugin opens as it runs. */
export function notesOnNode(node: ChosenNode, { status }: Library): string[] {
  const doubt = `It was loaded in the editor's executable, whose own libraries may be the cause. ${howToGetNode()}`;
  return [
    ...(node.isInsteadOfNamed ? [node.account] : []),
    ...(node.isEditor && status !== 'loaded' ? [doubt] : []),
  ];
}
