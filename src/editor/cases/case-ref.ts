import type { Case } from '../../data/case';

/** How commands, lenses and tests name a case. It stays true while the file is edited. */
export interface CaseRef {
  file: string;
  name: string;
}

export const refOf = ({ location, name }: Case): CaseRef => ({ file: location?.path ?? '', name });

export const idOf = ({ file, name }: CaseRef) => JSON.stringify([file, name]);

/** What a case says, wherever in its file it is. */
export const contentOf = (given: Case) =>
  JSON.stringify({ ...given, index: undefined, location: undefined });

export function isCaseRef(given: unknown): given is CaseRef {
  const { file, name } = (given ?? {}) as Partial<CaseRef>;
  return typeof file === 'string' && typeof name === 'string';
}
