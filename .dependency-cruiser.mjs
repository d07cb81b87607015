// What each folder of src/ may import, besides itself and data.
const layers = {
  data: [],
  binary: [],
  source: [],
  onnx: [],
  lifecycle: [],
  runtimes: [],
  report: [],
  rules: ['runtimes'],
  probe: ['runtimes'],
  engine: ['rules', 'binary', 'source', 'onnx', 'lifecycle', 'runtimes'],
  editor: ['engine', 'report'],
  cli: ['engine', 'report'],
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

export default {
  forbidden: [
    ...layerRules,
    onlyImporter('probe', 'koffi'),
    onlyImporter('editor', 'vscode'),
    {
      name: 'rules-are-pure',
      from: { path: '^src/rules/' },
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
