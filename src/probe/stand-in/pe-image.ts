// Writes an x64 DLL whose every export is one jump to an absolute address.
import type { BoundSymbol } from '../../data/probe';
import { layOut, pack, padded } from './pack';

const alignment = { file: 0x200, memory: 0x1000 };
const sizes = { dosHeader: 64, optionalHeader: 240, directory: 8, directories: 16 };
const x64 = 0x8664;
const wideMagic = 0x20b;
const consoleSubsystem = 3;
const windowsVista = 6;
const preferredBase = 0x180000000n;
const fileFlags = { executable: 0x2, largeAddresses: 0x20, library: 0x2000 };
const libraryFlags = { movable: 0x40, noExecutableData: 0x100 };
const sectionFlags = { code: 0x20, execute: 0x20000000, read: 0x40000000 };
/** `jmp [rip]`, which takes its target from the eight bytes that follow. */
const jump = Buffer.from([0xff, 0x25, 0, 0, 0, 0]);

/** The one section follows the headers' page. */
const sectionAt = alignment.memory;

/** A symbol without a number of its own gets the lowest that is free. */
function numbered(symbols: BoundSymbol[]): Required<Omit<BoundSymbol, 'version'>>[] {
  const taken = new Set(symbols.map(({ ordinal }) => ordinal));
  let next = 1;
  return symbols.map((symbol) => {
    while (taken.has(next)) next++;
    return { ...symbol, ordinal: symbol.ordinal ?? next++ };
  });
}

/** The directory comes last: an address inside it would be taken for a forwarder's name. */
function exportSection(file: string, symbols: BoundSymbol[]) {
  const section = layOut(sectionAt);
  const text = (name: string) => section.append(Buffer.from(`${name}\0`));
  // The loader looks for a name by halving.
  const exports = numbered(symbols).sort((first, second) => (first.name < second.name ? -1 : 1));

  const highest = exports.reduce((most, { ordinal }) => Math.max(most, ordinal), 0);
  const addresses = Array<number>(highest).fill(0);
  for (const { ordinal, address } of exports)
    addresses[ordinal - 1] = section.append(Buffer.concat([jump, pack([[8, address]])]));

  // prettier-ignore
  const directory = pack([
    [4, 0], [4, 0], [4, 0], [4, text(file)], [4, 1], [4, addresses.length], [4, exports.length],
    [4, section.append(pack(addresses.map((address) => [4, address])))],
    [4, section.append(pack(exports.map(({ name }) => [4, text(name)])))],
    [4, section.append(pack(exports.map(({ ordinal }) => [2, ordinal - 1])))],
  ]);
  const address = section.append(directory);
  return { directory: { address, size: directory.length }, bytes: section.bytes() };
}

export function peImage(file: string, symbols: BoundSymbol[]): Buffer {
  const { directory, bytes } = exportSection(file, symbols);
  const body = padded(bytes, alignment.file);
  const imageSize = sectionAt + padded(bytes, alignment.memory).length;

  const dosHeader = Buffer.alloc(sizes.dosHeader);
  dosHeader.write('MZ');
  dosHeader.writeUInt32LE(sizes.dosHeader, sizes.dosHeader - 4);
  // prettier-ignore
  const fileHeader = pack([
    [2, x64], [2, 1], [4, 0], [4, 0], [4, 0], [2, sizes.optionalHeader],
    [2, fileFlags.executable | fileFlags.largeAddresses | fileFlags.library],
  ]);
  // With no entry point there is no DllMain, and with no address of its own it needs no relocations.
  // prettier-ignore
  const optionalHeader = pack([
    [2, wideMagic], [2, 0], [4, body.length], [4, 0], [4, 0], [4, 0], [4, sectionAt],
    [8, preferredBase], [4, alignment.memory], [4, alignment.file],
    [4, windowsVista], [4, 0], [4, windowsVista], [4, 0],
    [4, imageSize], [4, alignment.file], [4, 0],
    [2, consoleSubsystem], [2, libraryFlags.movable | libraryFlags.noExecutableData],
    [8, 0], [8, 0], [8, 0], [8, 0], [4, 0], [4, sizes.directories],
    [4, directory.address], [4, directory.size],
  ]);
  // prettier-ignore
  const sectionHeader = pack([
    [4, bytes.length], [4, sectionAt], [4, body.length], [4, alignment.file], [8, 0], [4, 0],
    [4, sectionFlags.code | sectionFlags.execute | sectionFlags.read],
  ]);
  const headers = Buffer.concat([
    dosHeader,
    Buffer.from('PE\0\0'),
    fileHeader,
    optionalHeader,
    Buffer.alloc((sizes.directories - 1) * sizes.directory),
    Buffer.from('.text\0\0\0'),
    sectionHeader,
  ]);
  return Buffer.concat([padded(headers, alignment.file), body]);
}
