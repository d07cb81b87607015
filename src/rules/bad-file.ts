import type { FileProblem, Linkage, OtherFormat } from '../data/binary';
import { aboutLibrary, aboutLoad } from './verdicts/about-library';
import { loaderComplaint } from './verdicts/loader-text';
import type { Rule } from './rule';

const relink = 'Link with -shared -fPIC to get a library that a host can load.';

const staticTls =
  ' It, or a library that it links, must be there when the process starts. Build without -ftls-model=initial-exec; for ThreadSanitizer, preload libtsan.';

const otherFormats: Record<OtherFormat, string> = {
  archive: `is a static archive, not a shared library. ${relink}`,
  'linker-script': 'is a linker script, not a shared library. Load the file that it names.',
  'lfs-pointer': 'is a Git LFS pointer, not the library itself. Run "git lfs pull" to fetch it.',
  text: 'is a text file, not a shared library.',
  data: 'is not a shared library: it has no ELF, PE or Mach-O header.',
};

const otherTypes: Record<Exclude<Linkage['type'], 'shared-library'>, string> = {
  executable: `is an executable, not a shared library. ${relink}`,
  'object-file': `is an object file, not a shared library. ${relink}`,
  'core-dump': 'is a core dump, not a shared library.',
};

export function explainProblem(problem: FileProblem): string {
  switch (problem.cause) {
    case 'empty':
      return 'is empty. Let the build finish, or build it again.';
    case 'truncated':
      return `is truncated: it has ${problem.size} bytes, and its headers describe at least ${problem.expected}. Let the build or the copy finish, or build it again.`;
    case 'damaged':
      return `is not a whole shared library: ${problem.detail}. Build it again.`;
    case 'unreadable':
      return `cannot be read: ${problem.detail}.`;
    case 'other-format':
      return otherFormats[problem.format];
  }
}

export const badFile: Rule = {
  id: 'bad-file',
  summary: 'The file is not a whole shared library.',
  library(evidence) {
    const { binary, problem } = evidence.file;
    if (problem) return [aboutLibrary(evidence, problem.cause, 'error', explainProblem(problem))];
    if (binary.type !== 'shared-library')
      return [aboutLibrary(evidence, binary.type, 'error', otherTypes[binary.type])];
    const complaint = loaderComplaint(evidence);
    return complaint?.about === 'file'
      ? [
          aboutLoad(
            evidence,
            'refused',
            `was refused by the loader: ${complaint.text}.${complaint.text.includes('static TLS') ? staticTls : ''}`,
          ),
        ]
      : [];
  },
};
