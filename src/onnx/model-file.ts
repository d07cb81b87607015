// Opens a model and reads its outline: where its graph and functions are, and what it imports.
import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { InputError, messageOf } from '../data/input-error';
import type { OperatorName } from '../data/model-check';
import { withCommas } from '../data/numbers';
import { fields } from './fields';
import { BadModel, WireFile } from './wire';
import type { Span } from './wire';

export interface LocalFunction extends OperatorName {
  overload: string;
  body: Span;
}

export interface ModelFile {
  wire: WireFile;
  graph: Span;
  opsets: Map<string, number>;
  functions: LocalFunction[];
}

const mostFunctions = 50_000;
const mostImports = 1000;

const toBinary = 'Load it with onnx.load, and save it under a name that ends in .onnx.';
const packed = (format: string, command: string) =>
  `is compressed with ${format}. Unpack it with "${command}" first.`;

/** Files that are taken for models, by how they start, with a character for each byte. */
const lookalikes: [start: RegExp, predicate: string][] = [
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the model. Run "git lfs pull".'],
  [/^.{1,4}ORTM/s, 'is in the ORT format. Check the .onnx file that it was converted from.'],
  [/^PK\p{Cc}{2}/u, 'is a zip archive, such as a PyTorch checkpoint. Export it to ONNX first.'],
  [/^\p{Cc}ELF/u, 'is a library or a program, not an ONNX model. Name the model first.'],
  [/^\s*<(!doctype|html)/i, 'is a web page, not an ONNX model. Download the raw file.'],
  [/^\p{Cc}\x8b\p{Cc}/u, packed('gzip', 'gunzip')],
  [/^BZh\d1AY/, packed('bzip2', 'bunzip2')],
  [/^\xfd7zXZ/, packed('xz', 'unxz')],
  [/^\(\xb5\/\xfd/, packed('Zstandard', 'unzstd')],
  [/^.{257}ustar/s, 'is a tar archive. Unpack it with "tar -xf" first.'],
  [/^(\xef\xbb\xbf)?\s*\{.*"ir_?version"/is, `is a model in ONNX's JSON format. ${toBinary}`],
  [/^(\xef\xbb\xbf)?\s*<.*\bir_version\s*:/s, `is a model in ONNX's text syntax. ${toBinary}`],
  [
    /^(\xef\xbb\xbf)?(\s*#[^\n]*\n)*\s*((ir_version|producer_name)\s*:|(graph|opset_import)\s*:?\s*\{)/,
    `is a model in protobuf's text format. ${toBinary}`,
  ],
  [/^.{4}TFL3/s, 'is a TensorFlow Lite model. Convert it to ONNX first.'],
  [/^GGUF/, 'is not an ONNX model: it is a GGUF file.'],
  [/^\x89HDF/, 'is an HDF5 file, such as a Keras model. Export it to ONNX first.'],
  [/^.{4}\0{4}\{"/s, 'is a safetensors file, which has weights and no graph. Name the .onnx file.'],
  [/^\x93NUMPY/, 'is not an ONNX model: it is a NumPy array.'],
  [/^[\t\n\r -~]+$/, 'is not an ONNX model: it is a text file.'],
];

/** The default domain has two spellings. */
export const domainOf = (text: string) => (text === 'ai.onnx' ? '' : text);

export function addImport(wire: WireFile, span: Span, opsets: Map<string, number>): void {
  const domain = domainOf(wire.text(wire.find(span, fields.opset.domain)));
  opsets.set(domain, wire.find(span, fields.opset.version)?.value ?? 0);
  if (opsets.size > mostImports) throw tooMany(mostImports, 'opset imports');
}

export function tooMany(limit: number, things: string): BadModel {
  return new BadModel(`has over ${withCommas(limit)} ${things}, which is Opvet's limit.`);
}

function functionAt(wire: WireFile, body: Span): LocalFunction {
  const text = (number: number) => wire.text(wire.find(body, number));
  const { name, domain, overload } = fields.function;
  return { name: text(name), domain: domainOf(text(domain)), overload: text(overload), body };
}

function readOutline(wire: WireFile): ModelFile {
  const opsets = new Map<string, number>();
  const functions: LocalFunction[] = [];
  let graph: Span | undefined;
  let hasVersion = false;
  try {
    for (const field of wire.fields({ start: 0, end: wire.size })) {
      if (field.number === fields.model.irVersion) hasVersion ||= field.value > 0;
      else if (field.number === fields.model.graph) graph = field;
      else if (field.number === fields.model.opset) addImport(wire, field, opsets);
      else if (field.number === fields.model.function) functions.push(functionAt(wire, field));
      if (functions.length > mostFunctions) throw tooMany(mostFunctions, 'functions');
    }
  } catch (error) {
    // Writers put the version first, so without one this is not a model that went wrong later.
    if (hasVersion || !(error instanceof BadModel)) throw error;
  }

  if (!hasVersion) throw new BadModel('is not an ONNX model: it has no IR version.');
  if (!graph) throw new BadModel('is not a whole ONNX model: it has no graph.');
  if (opsets.size === 0) throw new BadModel('is not a whole ONNX model: it imports no opset.');
  return { wire, graph, opsets, functions };
}

function open(descriptor: number): ModelFile {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new BadModel('is not a file. Name an .onnx file.');
  if (stats.size === 0) throw new BadModel('is empty. Export or download it again.');
  const wire = new WireFile(descriptor, stats.size);
  const start = wire.bytes({ start: 0, end: Math.min(stats.size, 1024) }).toString('latin1');
  try {
    return readOutline(wire);
  } catch (error) {
    // A real model may hold any of these patterns by chance, so they only explain a failure.
    const lookalike = lookalikes.find(([pattern]) => pattern.test(start));
    throw lookalike && error instanceof BadModel ? new BadModel(lookalike[1]) : error;
  }
}

/** Whatever is wrong with the file, then or while it is in use, becomes an InputError. */
export async function withModel<T>(path: string, use: (file: ModelFile) => Promise<T>): Promise<T> {
  let descriptor;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return await use(open(descriptor));
  } catch (error) {
    if (error instanceof BadModel) throw new InputError(`${path} ${error.message}`);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const isAbsent = 'code' in error && error.code === 'ENOENT';
    throw new InputError(
      isAbsent ? `There is no file ${path}.` : `Cannot read ${path}: ${messageOf(error)}`,
    );
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
