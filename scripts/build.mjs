// Bundles each program into dist/, with the native and WebAssembly files that it loads.
import { build } from 'esbuild';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { thirdPartyNotices } from './notices.mjs';
import { root } from './paths.mjs';
import { addNativeFiles, thisTarget } from './targets.mjs';

const require = createRequire(import.meta.url);
const dist = path.join(root, 'dist');

const entryPoints = {
  commands: 'src/cli/commands.ts',
  'debug-case': 'src/editor/cases/debug-main.ts',
  extension: 'src/editor/extension.ts',
  probe: 'src/probe/main.ts',
  'probe-worker': 'src/probe/onnxruntime/inference-worker.ts',
  'source-worker': 'src/engine/source/worker.ts',
};

await mkdir(dist, { recursive: true });
const forNode = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's main file requires its parts in a way that no bundler follows.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // Less text to parse is a faster start. Names stay, so that stack traces can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  sourcemap: 'linked',
  logLevel: 'warning',
};

/** Large parts that most runs never use, as they are imported. Each gets a file of its own, which is parsed only when it is needed. */
const setApart = {
  analysis: '../../source/project',
  'jsonc-parser': 'jsonc-parser',
  globby: 'globby',
  ignore: 'ignore',
  picomatch: 'picomatch',
  protobuf: 'protobufjs/minimal',
  'tree-sitter': '@vscode/tree-sitter-wasm',
};

const encodings = '@exodus/bytes/encoding.js';
const asRequire = { 'dynamic-import': false };

const builds = await Promise.all([
  build({
    ...forNode,
    entryPoints: { cli: 'src/cli/main.ts' },
    external: ['./commands'],
    supported: asRequire,
  }),
  build({ ...forNode, entryPoints: { ...setApart, analysis: 'src/source/project.ts', encodings } }),
  build({
    ...forNode,
    entryPoints,
    alias: {
      // koffi's ES module needs import.meta.url, which a CommonJS bundle lacks.
      koffi: require.resolve('koffi'),
      [encodings]: './scripts/lazy-encodings.cjs',
    },
    external: ['vscode', '@koromix/*', './encodings.js'],
    supported: asRequire,
    plugins: [
      {
        name: 'set-apart',
        setup({ onResolve }) {
          for (const [file, name] of Object.entries(setApart)) {
            onResolve({ filter: new RegExp(`^${name}$`) }, () => ({
              path: `./${file}.js`,
              external: true,
            }));
          }
        },
      },
    ],
  }),
]);

await build({
  absWorkingDir: root,
  entryPoints: {
    timeline: 'src/editor/timeline/webview/main.ts',
    result: 'src/editor/cases/webview/main.ts',
  },
  outdir: dist,
  bundle: true,
  platform: 'browser',
  target: 'es2023',
  logLevel: 'warning',
});

// SARIF quotes them, and dist/ may be copied alone.
await cp(path.join(root, 'docs/rules'), path.join(dist, 'rules'), { recursive: true });

await addNativeFiles(thisTarget, dist);

for (const name of ['tree-sitter.wasm', 'tree-sitter-cpp.wasm']) {
  await cp(require.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`), path.join(dist, name));
}

await cp(
  require.resolve('gecko-profiler-demangle/index_bg.wasm'),
  path.join(dist, 'demangle.wasm'),
);

await writeFile(
  path.join(dist, 'THIRD-PARTY-NOTICES.txt'),
  thirdPartyNotices(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
