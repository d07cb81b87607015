import { breaking, harmless } from '../../data/change';
import type { Alteration } from '../../data/change';
import { hostText } from '../../data/library';
import type { Library } from '../../data/library';
import type { Comparer } from '../comparer';
import { serverReleases } from './function-names';
import { oldestServer, serverName } from './oldest-server';

const [firstServer] = serverReleases.map((each) => oldestServer({ ...each, cause: '' }));

/** A plugin that needs nothing of its server states none, and that is older than any. */
function serverAlterations(before: Library, after: Library): Alteration[] {
  if (!before.oldestHosts || !after.oldestHosts) return [];
  const [had, has] = [before.oldestHosts, after.oldestHosts].map((hosts) =>
    hosts.find(({ name }) => name === serverName),
  );
  const need = had ?? has;
  if (!need || (had && has) || need.alias === firstServer?.alias) return [];
  return [
    has
      ? breaking(
          'server',
          `needs ${hostText(need)} or later, and any server was enough. The cause: ${need.cause}.`,
        )
      : harmless('server', `no longer needs ${hostText(need)}.`),
  ];
}

export const tritonComparer: Comparer = { sections: { Hooks: 'hook' }, library: serverAlterations };
