// Which tier each test file is in, and what each tier installs. docs/testing.md describes them.
import { editors } from './tools.mjs';

/**
 * A file is in the first tier that has a pattern for it. The last pattern takes every other file,
 * so none is left out. `tools` are from tools.mjs.
 */
export const tiers = {
  editor: {
    files: ['test/**/*.editor.test.ts'],
    tools: [...Object.values(editors), 'pytorch-2.13.0'],
  },
  platforms: {
    files: [
      'test/platforms/**/*.test.ts',
      'test/binary/other-systems.test.ts',
      'test/editor/example.test.ts',
    ],
    tools: ['node-for-windows', 'onnxruntime-1.24.2'],
  },
  stress: {
    files: ['test/stress/**/*.test.ts', 'test/model/files.test.ts'],
    tools: [],
  },
  native: {
    files: [
      'test/**/*.native.test.ts',
      'test/binary/system-libraries.test.ts',
      'test/cli/ci.test.ts',
      'test/cli/installed.test.ts',
      'test/inspect/real-headers.test.ts',
      'test/inspect/real-runtime.test.ts',
      'test/inspect/rejected-later.test.ts',
      'test/inspect/why-not.test.ts',
      'test/lifecycle/allocators.test.ts',
      'test/lifecycle/cases.test.ts',
      'test/lifecycle/check.test.ts',
      'test/lifecycle/observer.test.ts',
      'test/lifecycle/trace.test.ts',
      'test/model/agreement.test.ts',
      'test/model/built-ins.test.ts',
      'test/runtimes/onnxruntime-abi.test.ts',
      'test/serving/providers.test.ts',
      'test/serving/triton.test.ts',
      'test/source/fixes.test.ts',
    ],
    tools: [
      'onnxruntime-1.16.3',
      'onnxruntime-1.24.2',
      'python-onnxruntime',
      'pytorch-2.3.1',
      'pytorch-2.13.0',
      'glibc-2.28',
      'patchelf',
    ],
  },
  quick: {
    files: ['test/**/*.test.*'],
    tools: [],
  },
};
