// The start of a .npy file: a mark, a version, a length, and a Python dictionary.
import { BadTensor, bufferOf } from './tensor-file';
import type { TensorFile } from './tensor-file';

const magic = '\x93NUMPY';
const layout = { version: 6, length: 8 };
/** The size of the length field, by major version. */
const lengthBytes: Record<number, number | undefined> = { 1: 2, 2: 4, 3: 4 };
const longestHeader = 2 ** 16;
const alignment = 64;

export interface NpyHeader {
  /** NumPy's name of the type, such as `<f4`. */
  descr: string;
  /** Whether the first index is the fastest. */
  isFortran: boolean;
  shape: number[];
  dataOffset: number;
}

export const pickled = () =>
  new BadTensor(
    'holds pickled Python objects, which Opvet never loads. Save an array of numbers, or for text use array.astype(str).',
  );
export const damagedHeader = () => new BadTensor('has a damaged header. Save it again.');

function notNpy(start: string): BadTensor {
  if (start.startsWith('\x80')) return pickled();
  if (start.startsWith('PK'))
    return new BadTensor('is a zip archive, such as a .npz. Save one array with numpy.save.');
  if (start.startsWith('version http'))
    return new BadTensor('is a Git LFS pointer. Run `git lfs pull`.');
  if (magic.startsWith(start)) return new BadTensor('is cut short. Save it again.');
  return new BadTensor('is not a .npy file. Save the array with numpy.save.');
}

export function readNpyHeader({ size, read }: TensorFile): NpyHeader {
  const start = bufferOf(read(0, Math.min(size, 12))).toString('latin1');
  if (!start.startsWith(magic)) throw notNpy(start);
  const [major = 0, minor = 0] = read(layout.version, 2);
  const width = lengthBytes[major];
  if (!width)
    throw new BadTensor(`has version ${major}.${minor} of the .npy format. Opvet reads 1 to 3.`);
  const length = bufferOf(read(layout.length, width)).readUIntLE(0, width);
  if (length > longestHeader) throw damagedHeader();
  const text = bufferOf(read(layout.length + width, length)).toString('latin1');

  const entry = (key: string, value: RegExp) =>
    new RegExp(`['"]${key}['"]\\s*:\\s*${value.source}`).exec(text)?.[1];
  if (entry('descr', /(\[)/))
    throw new BadTensor('holds records with named fields. Save one field as a plain array.');
  const descr = entry('descr', /['"]([ -&(-~]{1,40}?)['"]/);
  const order = entry('fortran_order', /(True|False)/);
  const sizes = entry('shape', /\(([^()]*)\)/)
    ?.split(',')
    .map((each) => each.trim());
  if (sizes?.at(-1) === '') sizes.pop();
  // Python 2 wrote an L after a long integer.
  if (!descr || !order || !sizes?.every((each) => /^\d+L?$/.test(each))) throw damagedHeader();
  return {
    descr,
    isFortran: order === 'True',
    shape: sizes.map((each) => parseInt(each)),
    dataOffset: layout.length + width + length,
  };
}

export function npyHeader(descr: string, shape: number[]): Uint8Array {
  const sizes = shape.join(', ') + (shape.length === 1 ? ',' : '');
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const start = layout.length + 2;
  const header = Buffer.alloc(Math.ceil((start + text.length + 1) / alignment) * alignment, ' ');
  header.write(`${magic}\x01\x00`, 'latin1');
  header.writeUInt16LE(header.length - start, layout.length);
  header.write(text, start, 'latin1');
  header.write('\n', header.length - 1);
  return header;
}
