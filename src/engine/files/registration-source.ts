// The source of something that a library registers: by its own functions if they tell, else by its name.
import type { CodeReference, NamedCode } from '../../data/code';
import type { Location } from '../../data/finding';
import type { Library } from '../../data/library';
import { functionSource } from './function-source';
import { findRegistration } from './operator-source';
import type { Registration, SearchOptions } from './operator-source';

export interface SourceOptions extends SearchOptions {
  /** The file here for a path from a build, which may have been made elsewhere. */
  findFile: (named: string) => string | undefined;
}

type Registered = NamedCode & Pick<Registration, 'id'>;

function registeredBy({ operators, code = [] }: Library): Registered[] {
  return [
    ...operators.map(({ id, name, domain, code = [] }): Registered => {
      return { role: 'operator', id, name, domain, code };
    }),
    ...code,
  ];
}

const keyOf = (reference: CodeReference) => JSON.stringify(reference);

/** Gives several places when they are equally likely. `library` is the latest listing, if there is one. */
export async function findSource(
  registration: Registration,
  library: Library | undefined,
  options: SourceOptions,
): Promise<Location[]> {
  async function linesOf(references: CodeReference[]): Promise<Location[]> {
    for (const reference of references) {
      const place = 'module' in reference ? await functionSource(reference) : reference;
      options.signal?.throwIfAborted();
      const path = place && options.findFile(place.path);
      if (path) return [{ ...place, path }];
    }
    return [];
  }

  const { role, name, domain, id } = registration;
  const all = library ? registeredBy(library) : [];
  const overloads = all.filter(
    (each) => each.role === role && each.name === name && each.domain === domain,
  );
  const wanted = overloads.find((each) => each.id === id) ?? overloads[0];
  const code = wanted?.code ?? [];
  // A function that serves others too would lead them all to one line.
  const others = new Set(all.flatMap((each) => (each === wanted ? [] : each.code.map(keyOf))));
  const isShared = (reference: CodeReference) =>
    'module' in reference && others.has(keyOf(reference));

  const own = await linesOf(code.filter((reference) => !isShared(reference)));
  if (own.length > 0) return own;
  const shared = await linesOf(code.filter(isShared));
  const named = await findRegistration(registration, {
    ...options,
    likelyFile: shared[0]?.path,
    isOverloaded: overloads.length > 1,
  });
  return named.length > 0 ? named : shared;
}
