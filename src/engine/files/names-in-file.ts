import { createReadStream } from 'node:fs';

/** Those of the names that stand in a file as the end of a C string. Nothing of a file that cannot be read. */
export async function namesInFile(file: string, names: string[]): Promise<string[]> {
  const wanted = new Map(names.map((name) => [name, Buffer.from(`${name}\0`)]));
  const overlap = Math.max(0, ...Array.from(wanted.values(), ({ length }) => length));
  let tail = Buffer.alloc(0);
  try {
    for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
      const bytes = Buffer.concat([tail, chunk as Buffer]);
      for (const [name, text] of wanted) if (bytes.includes(text)) wanted.delete(name);
      if (wanted.size === 0) break;
      tail = bytes.subarray(-overlap);
    }
  } catch {
    return [];
  }
  return names.filter((name) => !wanted.has(name));
}
