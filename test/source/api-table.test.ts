import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { extensionMark } from '../../src/source/apis/mxnet';
import {
  functions,
  methods,
  otherDependentClasses,
  resources,
} from '../../src/source/apis/onnxruntime';
import { entryPoint, releasePrefix } from '../../src/source/apis/onnxruntime-spelling';

const folder = path.join(root, 'src/source');
const filesOutsideTable = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
  (file) => file.endsWith('.ts') && path.dirname(file) !== 'apis',
);

/** Names that only a runtime has. They may not stand even in a comment. */
const runtimeName = new RegExp(
  [
    /Ort(?![a-z])|(?<![A-Z])ORT_|onnxruntime_|MXLIB_|_(op|part|pass)Reg|TRITON/.source,
    ...Object.keys(functions),
    entryPoint.name,
    extensionMark,
  ].join('|'),
);

/** Names that are also plain words count only inside a string or a pattern. */
const plainNames = [
  ...Object.values(resources).flatMap(({ className }) => className ?? []),
  ...methods.map(({ name }) => name),
  ...otherDependentClasses,
  releasePrefix,
];
const quotedName = new RegExp(
  `['"\`^(|/](${plainNames.join('|')})['"\`$|/]|[|^](${plainNames.join('|')})\\)`,
);

/** The interpreter has a kind of value for these two, and knows the others only by their rows. */
const interpreted = ['env', 'library'];
const kinds = Object.keys(resources).filter((kind) => !interpreted.includes(kind));
const quotedKind = new RegExp(`'(${kinds.join('|')}|mxnet)'`);

function leaks(line: string): boolean {
  return [runtimeName, quotedName, quotedKind].some((pattern) => pattern.test(line));
}

test("no runtime's names stand outside src/source/apis", () => {
  const found = filesOutsideTable.flatMap((file) =>
    readFileSync(path.join(folder, file), 'utf8')
      .split('\n')
      .flatMap((line, index) => (leaks(line) ? `${file}:${index + 1} ${line.trim()}` : [])),
  );
  expect(filesOutsideTable).toContain('project.ts');
  expect(found).toEqual([]);
});

test.each([
  "qualifiers.includes('Ort')",
  String.raw`/\bORT_[A-Z]+/`,
  "name === 'CreateSessionOptions'",
  "words.has('Session')",
  '/^(Env|CustomOpDomain)$/',
  "kind === 'session'",
  'TRITONBACKEND_Initialize',
])('%s would be noticed', (line) => {
  expect(leaks(line)).toBe(true);
});
