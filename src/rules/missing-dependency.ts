import { aboutLibrary, aboutLoad } from './about-library';
import { loaderComplaint } from './loader-text';
import type { Rule } from './rule';

const nameRuntime =
  'Name a libonnxruntime that has it with --runtime or the setting opvet.runtime.';

export const missingDependency: Rule = {
  id: 'missing-dependency',
  summary: 'A library that the plugin needs is not found.',
  library(evidence) {
    const complaint = loaderComplaint(evidence);
    if (complaint?.about === 'dependency') {
      const advice =
        'Add its folder with --search-path or the setting opvet.searchPaths, or link with an RPATH.';
      return [
        aboutLoad(evidence, `needs ${complaint.name}, which the loader cannot find. ${advice}`),
      ];
    }

    const calls = evidence.load?.unsupported.join(' and ');
    if (!calls) return [];
    const cause = `its registration calls ${calls}, which only a real ONNX Runtime can answer.`;
    return evidence.library.status === 'loaded' && evidence.library.operators.length > 0
      ? [
          aboutLibrary(
            evidence,
            'info',
            `may register more than is listed: ${cause} ${nameRuntime}`,
          ),
        ]
      : [aboutLoad(evidence, `could not be listed: ${cause} ${nameRuntime}`)];
  },
};
