// PyTorch's dispatcher is always the user's own. Only a library of the stable ABI can be listed without it.
import { unresolved } from '../../binary/unmet-needs';
import type { Library, Section } from '../../data/library';
import type { Listing } from '../../data/library-evidence';
import type { Host, PluginLoader } from '../host';
import { sightingsOf } from './evidence';
import { coreFiles, examine, otherParts } from './examine';
import { findTorch, nameOf, namedTorch } from './find-torch';

/** What this folder tells its driver in the probe. */
export interface TorchSetup {
  /** Where a source file that is named by a relative path may be. */
  folders: string[];
}

function fallbacksOf(load: Listing['load']): Section[] {
  const blocks = sightingsOf({ load }).blocks.filter(({ namespace }) => namespace === '_');
  const items = blocks.map(({ key = 'A key' }) => ({ name: key }));
  return items.length > 0 ? [{ title: 'Fallbacks', items }] : [];
}

const notesOn = ({ status, operators }: Library) =>
  status === 'loaded' && operators.length === 0
    ? ['It registers no operators as it loads. Any that it registers on import are not seen.']
    : [];

async function list(loader: PluginLoader): Promise<Listing> {
  const { found } = loader;
  const { library, load } = await loader.list({ host: found });
  if (found && load.step.inHost) {
    const { failure, ending } = load;
    const why =
      failure && 'text' in failure
        ? failure.text
        : `it ${ending.by === 'deadline' ? 'hung' : 'crashed'} while ${load.step.doing}`;
    const lead =
      failure?.cause === 'loader'
        ? `${nameOf(found)} could not be loaded`
        : `Opvet does not support this build of ${nameOf(found)}`;
    const note = `${lead}, so nothing is listed: ${why}.`;
    return {
      library: { ...library, status: 'not-loaded', notes: [...library.notes, note] },
      load: { ...load, ending: { by: 'finishing' }, failure: undefined, crash: undefined },
    };
  }
  const claims = sightingsOf({ load })
    .blocks.filter(({ kind }) => kind === 'def')
    .map(({ namespace, place }) => ({ name: namespace, location: place }));
  const notes = [...library.notes, ...notesOn(library)];
  return { load, library: { ...library, claims, sections: fallbacksOf(load), notes } };
}

export const torchHost: Host = {
  entry: '',
  checkSettings: namedTorch,
  find: (files, settings) => Promise.resolve(findTorch(files, settings)),
  examine,
  // With no PyTorch, what it would supply cannot be told.
  stillUnmet: (imports, torch) =>
    torch ? unresolved(imports, [...coreFiles(torch), ...otherParts(torch)]) : [],
  setup: ({ folders = [] }): TorchSetup => ({ folders }),
  list,
  checks: { load: { host: true }, 'process-exit': { host: true } },
  planChecks: ({ found }) => (found ? { host: found } : { whyNoHost: 'No PyTorch was found.' }),
};
