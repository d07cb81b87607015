// Chooses the program that runs the probe. The desktop editor's own is Electron, whose allocator and
// libraries get in a plugin's way, so there it is the last choice.
import { nameOfSetting } from '../../../data/setting-names';
import type { LoadSettings } from '../../../data/settings';
import { fileKind, realFolder } from '../../files/file-kind';
import { stampOf } from '../../files/file-stamp';
import { nodePlaces } from './places';
import type { NodePlace } from './places';
import { oldestNode, tryNode } from './trial';
import type { Trial } from './trial';

export interface ChosenNode {
  path: string;
  /** It is the desktop editor's executable, for want of a plain Node. */
  isEditor: boolean;
  /** The user named one that cannot be used. */
  isInsteadOfNamed: boolean;
  /** Whole sentences: which it is and why, and which were passed over. */
  account: string;
}

const isElectron = () => 'electron' in process.versions;

export const howToGetNode = () =>
  `Install Node ${oldestNode} or later on PATH, or name one with ${nameOfSetting('node')}.`;

/** A program is tried once, until its file changes. */
const trials = new Map<string, { stamp?: string; trial: Promise<Trial> }>();

export const forgetNodeTrials = () => trials.clear();

async function trialOf(file: string): Promise<Trial> {
  const stamp = await stampOf(file);
  const known = trials.get(file);
  if (known && known.stamp === stamp) {
    const trial = await known.trial;
    // A version manager's script outlasts the release that it led to.
    if (trial.fault !== undefined || fileKind(trial.path)) return trial;
  }
  const trial = tryNode(file);
  trials.set(file, { stamp, trial });
  return trial;
}

function* candidates(named: string | undefined): Generator<NodePlace> {
  if (named) yield { file: named, origin: `named with ${nameOfSetting('node')}` };
  if (isElectron()) yield* nodePlaces();
}

export async function chooseNode({ node: named }: LoadSettings): Promise<ChosenNode> {
  const passedOver: string[] = [];
  const chosen = (path: string, sentence: string, isEditor = false): ChosenNode => ({
    path,
    isEditor,
    isInsteadOfNamed: named !== undefined && passedOver.length > 0,
    account: [...passedOver, sentence].join(' '),
  });

  const seen = new Set<string>();
  for (const { file, origin } of candidates(named)) {
    if (seen.has(realFolder(file))) continue;
    seen.add(realFolder(file));
    const trial = await trialOf(file);
    if (trial.fault === undefined)
      return chosen(
        trial.path,
        `Libraries load in Node ${trial.version} at ${trial.path}, ${origin}.`,
      );
    passedOver.push(`${file}, ${origin}, is passed over: it ${trial.fault}.`);
  }
  const { execPath, versions } = process;
  return isElectron()
    ? chosen(
        execPath,
        `No plain Node was found, so libraries load in the editor's executable, ${execPath}.`,
        true,
      )
    : chosen(execPath, `Libraries load in Node ${versions.node} at ${execPath}, which runs Opvet.`);
}
