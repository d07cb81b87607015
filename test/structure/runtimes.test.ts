// "Add a runtime" in docs/architecture.md. The import check keeps other code from importing a
// runtime's folders, and this keeps it from telling the kinds apart by name.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { runtimeNames } from '../../scripts/runtimes.mjs';
import { profiles } from '../../src/runtimes';

const ownFiles = new RegExp(
  `^(runtimes|probe)/(${runtimeNames.join('|')})/|^runtimes/index.ts$|^probe/drivers.ts$`,
);
const kinds = profiles.flatMap(({ kind, name }) => [kind, name]);
const isText = (node, texts) => ts.isStringLiteralLike(node) && texts.includes(node.text);
const isComparison = (node) => ts.isBinaryExpression(node) || ts.isCaseClause(node);

function tellsKindsApart(node) {
  if (
    isText(
      node,
      profiles.map(({ kind }) => kind),
    )
  )
    return true;
  if (isText(node, kinds) && isComparison(node.parent)) return true;
  const code = ts.isBinaryExpression(node) || ts.isCallExpression(node) ? node.getText() : '';
  return /^'\w+' in \S*(operator|details)$|^\S*\bkind\.(startsWith|includes|match)\(/.test(code);
}

function branchesIn(text) {
  const found = [];
  function visit(node) {
    if (tellsKindsApart(node)) found.push(node.getText());
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile('file.ts', text, ts.ScriptTarget.Latest, true));
  return found;
}

test.each([
  "if (library.kind === 'mxnet') list();",
  "switch (kind) { case 'ort-provider': }",
  "const isOurs = profile.name === 'ONNX Runtime';",
  "const isOurs = 'domain' in operator;",
  "const isOurs = library.kind.startsWith('ort');",
])('%s is seen', (code) => {
  expect(branchesIn(code)).toHaveLength(1);
});

test("outside a runtime's own folders and the two lists, no code branches on a kind", () => {
  const source = path.join(root, 'src');
  const files = readdirSync(source, { recursive: true }).filter(
    (file) => file.endsWith('.ts') && !ownFiles.test(file),
  );
  expect(files.length).toBeGreaterThan(100);
  const found = files.flatMap((file) =>
    branchesIn(readFileSync(path.join(source, file), 'utf8')).map((code) => `${file}: ${code}`),
  );
  expect(found).toEqual([]);
});
