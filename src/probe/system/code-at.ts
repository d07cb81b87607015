// Tells which file a function lies in, and where. Its source line is looked up only when asked for.
import path from 'node:path';
import type { Frame } from '../../data/incident';
import { outputs, readMessage } from '../memory';
import { raw } from '../native';
import type { Pointer } from '../native';
import { libc } from './libc';

/** The fields of Dl_info. */
const info = outputs(['file', 'base', 'symbol', 'symbolAddress']);
const smallestPage = 4096n;

/** dladdr reads all of a file's symbols each time, so it is asked once for each page. */
const modulesByPage = new Map<bigint, { module: string; base: Pointer } | undefined>();

function moduleAt(address: Pointer) {
  if (!libc.findModule(address, info.file)) return undefined;
  const module = path.resolve(readMessage(raw.readPointer(info.file)));
  return { module, base: raw.readPointer(info.base) };
}

/** Leaves out NULL and whatever is in no file. Windows has no dladdr, and gives none. */
export function codeAt(...addresses: Pointer[]): Frame[] {
  if (process.platform === 'win32') return [];
  return [...new Set(addresses)].filter(Boolean).flatMap((address) => {
    const page = address / smallestPage;
    if (!modulesByPage.has(page)) modulesByPage.set(page, moduleAt(address));
    const found = modulesByPage.get(page);
    return found ? { module: found.module, offset: Number(address - found.base) } : [];
  });
}
