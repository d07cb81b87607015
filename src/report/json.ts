import type { Library } from '../data/library';
import type { Operator, OperatorJson } from '../data/operator';
import type { LibraryJson, Report, ReportJson } from '../data/report';
import type { RunJson, RunOutput, RunResult, TensorJson } from '../data/run';
import { elementCount } from '../data/tensor';
import { valuesOf } from '../tensors/elements';
import { unprintable } from './plain';

/** JSON.stringify escapes only the first 32 control characters, and the line breaks left are its own. */
function escape(character: string): string {
  if (character === '\n') return character;
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(unprintable, escape)}\n`;
}

function operatorJson(operator: Operator): OperatorJson {
  const { id, name, domain, inputs, outputs, attributes, unknownAttributes, details } = operator;
  return { name, domain, ...details, inputs, outputs, attributes, unknownAttributes, id };
}

export function libraryJson(library: Library): LibraryJson {
  return {
    ...library,
    operators: library.operators.map(operatorJson),
    sections: library.sections.map(({ title, items }) => ({ title, items })),
    code: undefined,
    host: undefined,
  };
}

/** A larger output is better saved as a file. */
const mostValues = 1024;

function outputJson({ name, tensor }: RunOutput): TensorJson {
  if (!tensor) return { name, type: 'none', shape: [] };
  const { type, shape } = tensor;
  return {
    name,
    type,
    shape,
    values: elementCount(shape) <= mostValues ? valuesOf(tensor) : undefined,
  };
}

function runJson(run: RunResult): RunJson {
  const { library, operator, inputsFrom, status, reason, lacks, microseconds, printed } = run;
  const outputs = run.outputs.map(outputJson);
  return {
    library,
    operator,
    case: run.case,
    runtime: run.runtime,
    inputsFrom,
    status,
    reason,
    lacks,
    microseconds,
    printed,
    outputs,
  };
}

export function reportJson(report: Report): ReportJson {
  return {
    ...report,
    libraries: report.libraries.map(libraryJson),
    runs: report.runs?.map(runJson),
    changes: report.changes?.map((change) => ({ ...change, about: undefined, savedIn: undefined })),
  };
}
