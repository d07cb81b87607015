import { aboutLoad } from './about-library';
import { loaderComplaint } from './loader-text';
import type { Rule } from './rule';

export const undefinedSymbol: Rule = {
  id: 'undefined-symbol',
  summary: 'The plugin uses a symbol that nothing defines.',
  library(evidence) {
    const complaint = loaderComplaint(evidence);
    if (complaint?.about !== 'symbol') return [];
    return [
      aboutLoad(
        evidence,
        `uses ${complaint.name}, which none of its dependencies defines. Link the library or source file that does.`,
      ),
    ];
  },
};
