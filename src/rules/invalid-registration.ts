import path from 'node:path';
import type { Library } from '../data/library';
import type { LibraryEvidence } from '../data/library-evidence';
import type { Failure } from '../data/probe';
import type { SourceFact } from '../data/source-facts';
import type { Rule, Verdict } from './rule';
import { aboutLibrary, aboutLoad, fairLoad } from './verdicts/about-library';
import { aboutFact } from './verdicts/about-source';

function explain(failure: Failure, doing: string): string | undefined {
  switch (failure.cause) {
    case 'refused':
      return `reported an error: ${failure.entry} failed${failure.text ? ` with "${failure.text}"` : ' and gave no message'}.`;
    case 'no-session':
      return `keeps its host from making any session, even of a model that uses none of its operators. The host says "${failure.text}".`;
    case 'absurd':
      return `gave an answer that no host can use while ${doing}: ${failure.text}.`;
    case 'bypassed':
      return `registers nothing with its host: ${failure.entry} reported success without asking for the API that it was handed. Either it does nothing, or it registers with a copy of the runtime inside the library. Call GetApi on its second argument.`;
    default:
      return undefined;
  }
}

function unaddedDomain(evidence: LibraryEvidence, domain: string): Verdict {
  // Leaving out some domains can be a choice. Leaving out all of them is not.
  const severity = evidence.library.operators.length === 0 ? 'warning' : 'info';
  return aboutLibrary(
    evidence,
    `unadded-domain:${domain}`,
    severity,
    `fills the domain "${domain}" and never adds it to the session options that it was given, so no session sees its operators.`,
  );
}

/** Two builds of one library, such as a copy that a build leaves behind, are never loaded together. */
function sharedNamespaces(libraries: Library[]): Verdict[] {
  const nameOf = (file: string) => path.basename(file);
  const claims = libraries.flatMap((library) =>
    (library.claims ?? []).map((claim) => ({ ...claim, library: library.path })),
  );
  return claims.flatMap((claim, index): Verdict[] => {
    const first = claims
      .slice(0, index)
      .find(
        (other) =>
          other.name === claim.name &&
          (nameOf(other.library) !== nameOf(claim.library) ||
            other.location.path !== claim.location.path) &&
          other.library !== claim.library,
      );
    if (!first) return [];
    const placeOf = ({ location, library }: typeof claim) =>
      path.isAbsolute(location.path) ? location : { path: library };
    return [
      {
        about: `shared-namespace:${claim.name}:${nameOf(claim.library)}`,
        severity: 'warning',
        message: `${nameOf(claim.library)} defines the namespace ${claim.name}, and so does ${first.library}. A process that loads both ends. Load only one, or let the other add to the namespace with a fragment.`,
        location: placeOf(claim),
        related: [{ message: 'The other library defines it here', location: placeOf(first) }],
      },
    ];
  });
}

function inSource(fact: SourceFact): Verdict[] {
  if (fact.kind !== 'second-namespace') return [];
  const isCertain = fact.firstAt.path === fact.location.path;
  const harm = isCertain
    ? 'That ends any process that loads the library.'
    : 'If both files are in one library, that ends any process that loads it.';
  const message = `The namespace ${fact.name} is defined a second time. ${harm} Use ${fact.fragment} here.`;
  return [
    aboutFact(fact, isCertain ? 'error' : 'warning', message, [
      ['It is first defined here', fact.firstAt],
    ]),
  ];
}

export const invalidRegistration: Rule = {
  id: 'invalid-registration',
  summary: 'Registration fails, or gives the host something that it cannot use.',
  libraries: sharedNamespaces,
  source: inSource,
  library(evidence) {
    const load = fairLoad(evidence);
    if (!load) return [];
    const predicate = load.failure && explain(load.failure, load.step.doing);
    const again = 'A host registers it once for each set of session options.';
    if (predicate)
      return [
        aboutLoad(
          evidence,
          `${load.failure?.cause ?? ''}:${load.step.doing}${load.again ? ':again' : ''}`,
          load.again ? `${predicate} That was its second registration. ${again}` : predicate,
        ),
      ];
    if (load.again?.missing.length && load.ending.by === 'finishing') {
      const missing = load.again.missing.slice(0, 5).join(', ');
      return [
        aboutLibrary(
          evidence,
          'incomplete-again',
          'warning',
          `leaves out ${missing} when it is registered a second time. ${again} Add the domain on every call.`,
        ),
      ];
    }
    return load.unaddedDomains.map((domain) => unaddedDomain(evidence, domain));
  },
};
