// The published JSON schemas, made from the types and the manifest. Run this to rewrite them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createGenerator } from 'ts-json-schema-generator';
import { casesFileSchema } from './cases-schema.mjs';
import { root } from './paths.mjs';
import { runtimeNames } from './runtimes.mjs';

/** The schema of `--format json`. The published one lets later releases add fields. */
export function reportSchema({ additionalProperties = true } = {}) {
  const schemaOf = (file, type) =>
    createGenerator({ path: file, skipTypeCheck: true, additionalProperties }).createSchema(type);
  const schema = schemaOf(path.join(root, 'src/data/report.ts'), 'JsonOutput');

  // Each runtime says which fields its own operators have.
  const operators = runtimeNames
    .map((name) => path.join(root, 'src/runtimes', name, 'operator.ts'))
    .filter((file) => existsSync(file))
    .map((file) => schemaOf(file, /\w+OperatorJson/.exec(readFileSync(file, 'utf8'))[0]));
  Object.assign(schema.definitions, ...operators.map(({ definitions }) => definitions), {
    OperatorJson: { anyOf: operators.map(({ $ref }) => ({ $ref })) },
  });
  return schema;
}

/** The schema of opvet.json, whose keys are the editor's settings. */
export function projectFileSchema() {
  const manifest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
  const settings = Object.entries(manifest.contributes.configuration.properties);
  const properties = Object.fromEntries(
    settings.map(([name, setting]) => {
      const { description, markdownDescription = description, ...rest } = setting;
      delete rest.scope;
      delete rest.order;
      const text = markdownDescription
        .replace(/(starts at|relative to) (the|each) workspace folder/, "$1 this file's folder")
        .replace(/\[Explain Rule…\]\(.*?\)/, '`opvet rules`');
      return [name.replace('opvet.', ''), { ...rest, markdownDescription: text }];
    }),
  );
  const { definitions } = reportSchema();
  const { additionalProperties: level } = properties.rules;
  properties.rules.properties = Object.fromEntries(
    definitions.RuleId.enum.map((id) => [id, level]),
  );
  properties.rules.additionalProperties = false;
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Settings for Opvet, in the editor and on the command line',
    allowComments: true,
    allowTrailingCommas: true,
    type: 'object',
    properties: { $schema: { type: 'string' }, ...properties },
    additionalProperties: false,
  };
}

export const schemas = {
  'docs/report.schema.json': reportSchema,
  'docs/opvet.schema.json': projectFileSchema,
  'docs/cases.schema.json': casesFileSchema,
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [file, make] of Object.entries(schemas))
    writeFileSync(path.join(root, file), `${JSON.stringify(make(), undefined, 2)}\n`);
}
