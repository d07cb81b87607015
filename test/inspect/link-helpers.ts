import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { flatten } from '../../src/data/links';

export const linking = (library, ...more) => [
  `-L${path.dirname(library)}`,
  '-Wl,--no-as-needed',
  `-l:${path.basename(library)}`,
  ...more,
];
export const runpath = (folder) => `-Wl,--enable-new-dtags,-rpath,${folder}`;
export const rpath = (folder) => `-Wl,--disable-new-dtags,-rpath,${folder}`;
export const messages = ({ findings }, rule) =>
  findings.filter((finding) => finding.rule === rule).map(({ message }) => message);
export const dependency = ({ library }, name) =>
  flatten(library.dependencies).find((node) => node.dependency.name === name).dependency;

export function forOtherMachine(file) {
  const bytes = readFileSync(file);
  const [machineAt, riscv] = [18, 243];
  bytes.writeUInt16LE(riscv, machineAt);
  writeFileSync(file, bytes);
  return file;
}
