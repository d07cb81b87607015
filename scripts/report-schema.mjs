// The JSON schema of `--format json`, from the types in src/data. Run this to rewrite the published copy.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createGenerator } from 'ts-json-schema-generator';
import { root } from './paths.mjs';

export const schemaFile = path.join(root, 'docs/report.schema.json');

/** The published one lets later releases add fields. */
export function reportSchema({ additionalProperties = true } = {}) {
  const options = {
    path: path.join(root, 'src/data/report.ts'),
    skipTypeCheck: true,
    additionalProperties,
  };
  return createGenerator(options).createSchema('JsonOutput');
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(schemaFile, `${JSON.stringify(reportSchema(), undefined, 2)}\n`);
