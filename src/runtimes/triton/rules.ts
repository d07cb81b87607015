import type { Binary } from '../../data/binary';
import type { LibraryFault } from '../../data/finding';
import { hostText } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { RuntimeRules } from '../profile';
import { backendHooks } from './abi';
import { hooksOf, isMangled, missingHooks, rolesOf } from './hooks';
import { meantBy } from './misspelling';
import { oldestServer, serverNeed, sightingsOf } from './oldest-server';

function* hookFaults(binary: Binary): Generator<LibraryFault> {
  const mangled = rolesOf(binary)
    .flatMap(hooksOf)
    .filter((hook) => isMangled(binary, hook));
  const absent = missingHooks(binary).filter((hook) => !mangled.includes(hook));
  if (mangled.length > 0)
    yield {
      about: 'mangled',
      severity: 'error',
      predicate: `exports ${mangled.join(', ')} with C++ linkage, where Triton cannot find it. Declare its hooks extern "C".`,
    };
  if (absent.length > 0)
    yield {
      about: 'missing-hooks',
      severity: 'error',
      predicate: `lacks ${absent.join(', ')}, which Triton requires. Define and export that.`,
    };
}

/** The stand-in server supplies any name, so a load cannot show these. */
function misspeltImports({ file }: LibraryEvidence): LibraryFault[] {
  return (file.binary?.imports ?? []).flatMap(({ name }) => {
    const meant = name.startsWith('TRITON') && meantBy(name);
    if (!meant) return [];
    const predicate = `uses ${name}, which no Triton that Opvet knows has. If you meant ${meant}, correct it, or the server will refuse the library.`;
    return { about: `misspelt:${name}`, severity: 'info', predicate };
  });
}

function needsRealServer({ load }: LibraryEvidence): LibraryFault[] {
  const calls = load?.unsupported ?? [];
  if (calls.length === 0) return [];
  const predicate = `calls ${calls.join(' and ')}, which only its real host has, and was told "unsupported". That is a limit of Opvet, not a fault in the library.`;
  return [{ about: `real-server:${calls.join()}`, severity: 'info', predicate }];
}

function ignoredErrors({ load }: LibraryEvidence): LibraryFault[] {
  return (load?.ignoredErrors ?? []).map(({ entry, text }) => {
    const effect =
      entry === backendHooks.stop
        ? 'Triton logs that and goes on.'
        : 'Triton goes on without the attributes, and logs nothing.';
    const predicate = `reported an error: ${entry} failed${text ? ` with "${text}"` : ' and gave no message'}. ${effect}`;
    return { about: `ignored-error:${entry}`, severity: 'info', predicate };
  });
}

function newerThanServer({ file, load }: LibraryEvidence): LibraryFault[] {
  const [served] = sightingsOf(load).flatMap((each) => each.served ?? []);
  const need = file.binary && serverNeed(file.binary, load);
  if (!need || served === undefined || need.minor <= Number(served.split('.')[1])) return [];
  const predicate = `needs ${hostText(oldestServer(need))}, as ${need.cause}. Your server has ${served}. ${need.effect}. Build it with the headers of your server's release, or use a newer server.`;
  return [{ about: 'newer-api', severity: 'error', predicate }];
}

export const tritonRules: RuntimeRules = {
  'api-version': newerThanServer,
  'entry-point': ({ file }) => (file.binary ? [...hookFaults(file.binary)] : []),
  'invalid-registration': ignoredErrors,
  'undefined-symbol': misspeltImports,
  'missing-dependency': needsRealServer,
};
