import { runtimeNames } from './scripts/runtimes.mjs';

// What each folder of src/ may import, besides itself and data.
const layers = {
  data: [],
  binary: [],
  source: [],
  tensors: [],
  onnx: ['tensors'],
  lifecycle: [],
  runtimes: ['binary', 'onnx', 'tensors'],
  report: ['tensors'],
  rules: ['runtimes', 'tensors'],
  probe: ['runtimes', 'tensors'],
  engine: ['rules', 'binary', 'source', 'onnx', 'lifecycle', 'runtimes', 'tensors'],
  editor: ['engine', 'report', 'tensors'],
  cli: ['engine', 'report', 'tensors'],
};

const layerRules = Object.entries(layers).map(([layer, allowed]) => ({
  name: `${layer}-imports`,
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${[layer, 'data', ...allowed].join('|')})/` },
}));

const onlyImporter = (layer, name) => ({
  name: `only-${layer}-imports-${name}`,
  from: { pathNot: `^src/${layer}/` },
  to: { path: `^(node_modules/|node_modules/@types/|)${name}(/|$)` },
});

const runtimeFolder = `^src/(runtimes|probe)/(${runtimeNames.join('|')})/`;

export default {
  forbidden: [
    ...layerRules,
    onlyImporter('probe', 'koffi'),
    onlyImporter('editor', 'vscode'),
    {
      name: 'front-ends-use-the-facade',
      from: { path: '^src/(editor|cli)/' },
      to: { path: '^src/engine/', pathNot: '^src/engine/(index|probe/spawn).ts$' },
    },
    {
      name: 'only-the-two-lists-name-a-runtime',
      from: { pathNot: [runtimeFolder, '^src/runtimes/index.ts$', '^src/probe/drivers.ts$'] },
      to: { path: runtimeFolder },
    },
    {
      name: 'only-the-facade-applies-policy',
      from: { pathNot: '^src/engine/index.ts$' },
      to: { path: '^src/rules/policy.ts$', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'rules-are-pure',
      from: { path: '^src/(rules/|runtimes/[^/]+/rules)' },
      to: { path: '^(node:)?(fs|child_process|os)' },
    },
    { name: 'no-network', from: {}, to: { path: '^(node:)?(https?|http2|net|tls|dgram|dns)$' } },
    {
      name: 'unknown-layer',
      from: { pathNot: `^src/(${Object.keys(layers).join('|')})/` },
      to: {},
    },
    {
      name: 'no-cycles',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
