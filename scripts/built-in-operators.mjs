// Regenerates the table of ONNX Runtime's own operators from real runtimes.
// Each argument is a Python that has onnxruntime. The table holds what any of them knows.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { root } from './paths.mjs';

const tableFile = path.join(root, 'src/runtimes/onnxruntime/model/built-in-operators.json');

const dumpSchemas = `
import json, onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema
def side(parameters):
    return [dict(variable=p.typeStr, types=sorted(p.types), variadic=p.option.name == "Variadic", alike=p.isHomogeneous) for p in parameters]
print(json.dumps(dict(release=onnxruntime.__version__, schemas=[
    dict(domain=s.domain, name=s.name, since=s.since_version, deprecated=s.deprecated, inputs=side(s.inputs), outputs=side(s.outputs))
    for s in get_all_operator_schema()])))`;

function ask(python) {
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: '1' };
  return JSON.parse(execFileSync(python, ['-c', dumpSchemas], { env, maxBuffer: 1 << 28 }));
}

/** From each value of a field, in order, to the schemas that have it. */
function groupBy(schemas, field) {
  const values = [...new Set(schemas.map((schema) => schema[field]))].sort();
  return values.map((value) => [value, schemas.filter((schema) => schema[field] === value)]);
}

/** The opsets in which a runtime has the operator, as ranges. One with no end is open. */
function rangesOf(schemas, latest) {
  const existsIn = (opset) =>
    groupBy(schemas, 'release').some(([, versions]) => {
      const inForce = versions.filter(({ since }) => since <= opset);
      return inForce.sort((a, b) => b.since - a.since)[0]?.deprecated === false;
    });
  const ranges = [];
  for (let opset = 1; opset <= latest; opset++) {
    if (existsIn(opset) && !existsIn(opset - 1)) ranges.push([opset]);
    if (!existsIn(opset) && existsIn(opset - 1)) ranges.at(-1).push(opset - 1);
  }
  return ranges;
}

const containers = { seq: 'sequence', map: 'map', optional: 'optional value' };

/** What holds an output's values, if that is always the same and is no tensor. */
function containerOf({ types }) {
  const [kind, another] = new Set(types.map((type) => type.split('(')[0]));
  return another ? undefined : containers[kind];
}

/** An output's one possible type, the index of an input whose type it shares, or null. */
function resultOf({ inputs, outputs }, index) {
  const output = outputs[index];
  if (!output || (output.variadic && !output.alike)) return null;
  const [, fixed] = /^tensor\((\w+)\)$/.exec(output.types.join()) ?? [];
  const source = inputs.findIndex(({ variable }) => variable === output.variable);
  return source >= 0 ? source : (fixed ?? containerOf(output) ?? null);
}

/** Only what holds in every version. */
function resultsOf(schemas) {
  const results = schemas[0].outputs.map((_, index) => {
    const answers = new Set(schemas.map((schema) => resultOf(schema, index)));
    return answers.size === 1 ? [...answers][0] : null;
  });
  return results.slice(0, results.findLastIndex((result) => result !== null) + 1);
}

function domainText([domain, schemas]) {
  const latest = Math.max(...schemas.map(({ since }) => since));
  const operators = groupBy(schemas, 'name').map(([name, versions]) => {
    const entry = { opsets: rangesOf(versions, latest), results: resultsOf(versions) };
    return `"${name}": ${JSON.stringify(entry)}`;
  });
  return `"${domain}": {\n"latest": ${latest}, "operators": {\n${operators}}}`;
}

const runtimes = process.argv.slice(2).map(ask);
if (runtimes.length === 0) {
  console.error('Usage: node scripts/built-in-operators.mjs <python>... (oldest release first)');
  process.exit(2);
}
const releases = JSON.stringify(runtimes.map(({ release }) => release));
const all = runtimes.flatMap(({ release, schemas }) =>
  schemas.map((schema) => ({ ...schema, release })),
);
const text = `{\n"releases": ${releases}, "domains": {\n${groupBy(all, 'domain').map(domainText)}}}`;
const style = { ...(await resolveConfig(tableFile)), filepath: tableFile };
writeFileSync(tableFile, await format(text, style));
