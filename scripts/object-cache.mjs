// Object files, kept by the content that they were compiled from. Linking is cheap and is never
// cached, so a changed library or search path cannot leave a binary stale.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { runCompiler } from './run-compiler.mjs';

const forLinker = /^-(Wl,|[lL].|(shared|static|static-lib\w+|nostdlib)$)|^\/.*\.(a|so(\.\d+)*)$/;

/** Flags that read no file but headers, and write none but the object. */
const forCompiler =
  /^-([DUI].|std=|O.?$|g\d?$|W[\w=-]+$|f(PIC|visibility=\w+|sanitize=\w+|no-[a-z-]+)$|pthread$)/;

const digest = (...parts) => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

const versions = new Map();

function versionOf(compiler) {
  if (!versions.has(compiler)) versions.set(compiler, runCompiler(compiler, ['--version']));
  return versions.get(compiler);
}

/** The source and its headers, from the preprocessor's line markers. */
function filesNamedIn(preprocessed) {
  const names = [...preprocessed.matchAll(/^# \d+ "(.*)"/gm)].map(([, name]) => name);
  // The others are `<built-in>`, `<command-line>` and the working folder.
  return [...new Set(names)].filter((name) => !/^<.*>$|\/$/.test(name));
}

/** Undefined if a file cannot be read, as when `#line` made its name up. */
function digestOfFiles(files) {
  const read = Promise.all(files.map((file) => readFile(file, 'latin1')));
  return read.then(digest, () => undefined);
}

/** Marks an entry as in use, so that it is not trimmed. False if there is none. */
function touch(entry) {
  const now = new Date();
  return utimes(entry, now, now).then(
    () => true,
    () => false,
  );
}

/** Others see the whole file or none of it, however many write it at once. */
async function writeWhole(file, write) {
  const draft = `${file}.${randomUUID()}`;
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await write(draft);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Saves source text at a path that depends only on the text. Debug information holds that path. */
export async function cachedSource(cache, name, text) {
  const entry = path.join(cache, digest(name, text));
  const source = path.join(entry, name);
  await touch(entry);
  if ((await readFile(source, 'utf8').catch(() => undefined)) !== text)
    await writeWhole(source, (draft) => writeFile(draft, text));
  return source;
}

/** The object file of `source`, or undefined if the cache cannot tell all that it depends on. */
export async function cachedObject(cache, compiler, source, allFlags) {
  const flags = allFlags.filter((flag) => !forLinker.test(flag));
  if (!flags.every((flag) => forCompiler.test(flag))) return undefined;

  // Preprocessing each time finds a new header that hides an old one.
  const preprocessed = await runCompiler(compiler, [...flags, '-E', source]);
  // It drops the spacing that columns depend on, so the files count too.
  const files = filesNamedIn(preprocessed);
  const contents = await digestOfFiles(files);
  if (!contents || /\.(incbin|include)\s+\\"/.test(preprocessed)) return undefined;

  const version = await versionOf(compiler);
  const key = digest(compiler, version, process.cwd(), flags, preprocessed, contents);
  const object = path.join(cache, `${key}.o`);
  if (await touch(object)) return object;
  await writeWhole(object, async (draft) => {
    await runCompiler(compiler, [...flags, '-c', source, '-o', draft]);
    if ((await digestOfFiles(files)) !== contents)
      throw new Error(`${source} or one of its headers changed while it was compiled.`);
  });
  return object;
}

/** Another run may still need an entry that was used this recently, in milliseconds. */
const inUse = 60 * 60 * 1000;

/** Removes the entries that were used longest ago, until the rest are within both limits. */
export async function trimCache(cache, { maxBytes = 500e6, maxEntries = 2000 } = {}) {
  const names = await readdir(cache).catch(() => []);
  const found = await Promise.allSettled(
    names.map(async (name) => ({ name, ...(await stat(path.join(cache, name))) })),
  );
  const newestFirst = found.flatMap(({ value }) => value ?? []);
  newestFirst.sort((a, b) => b.mtimeMs - a.mtimeMs);
  let bytes = 0;
  for (const [index, { name, size, mtimeMs }] of newestFirst.entries()) {
    bytes += size;
    if ((bytes > maxBytes || index >= maxEntries) && mtimeMs < Date.now() - inUse)
      await rm(path.join(cache, name), { recursive: true, force: true });
  }
}
