// The programs in cases/. Each really fails against ONNX Runtime, and -DFIXED gives its repaired twin.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { compile, compileShared } from '../../scripts/compile.mjs';
import { newRelease, npmRuntime, releases } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const casesFolder = path.join(import.meta.dirname, 'cases');
const plain = { 'plugin.so': '../common/plain.c' };
const backend = { 'backend.so': 'backend.c' };
const simple = '../common/simple_host.c';
const worker = '../common/worker_host.c';

/** `inPlugin` marks those that `opvet check` must catch without the host. */
export const cases = {
  'close-under-session': { rule: 'unsafe-unload', libraries: plain },
  'close-under-options': { rule: 'unsafe-unload', libraries: plain },
  'env-thread-hooks': { rule: 'double-env', libraries: backend },
  'env-logger': {
    rule: 'double-env',
    libraries: { ...backend, ...plain },
    variants: ['-DALLOCATOR', '-DREUSE'],
  },
  'env-provider': {
    rule: 'double-env',
    libraries: {
      'libonnxruntime_providers_shared.so': 'bridge.c',
      'libonnxruntime_providers_openvino.so': 'provider.cc',
    },
  },
  'pthread-key': {
    rule: 'unsafe-unload',
    inPlugin: true,
    host: worker,
    libraries: { 'plugin.so': 'plugin.c' },
  },
  'thread-local': {
    rule: 'thread-context',
    inPlugin: true,
    host: worker,
    libraries: { 'driver.so': 'driver.c', 'plugin.so': 'plugin.cc' },
    variants: ['-DHEAP'],
  },
  'thread-running': {
    rule: 'unsafe-unload',
    inPlugin: true,
    host: simple,
    libraries: { 'plugin.so': 'plugin.c' },
    variants: ['-DPAUSE_US=9000000'],
  },
  'std-thread': {
    rule: 'unsafe-unload',
    inPlugin: true,
    host: simple,
    libraries: { 'plugin.so': 'plugin.cc' },
  },
  'stale-reload': {
    rule: 'stale-reload',
    inPlugin: true,
    libraries: { 'plugin.so': 'plugin.cc', 'rebuilt.so': 'plugin.cc -DFACTOR=3' },
  },
  'signal-handler': {
    rule: 'unsafe-unload',
    inPlugin: true,
    host: simple,
    libraries: { 'plugin.so': 'plugin.c' },
  },
  'exit-callback': {
    rule: 'unsafe-unload',
    inPlugin: true,
    host: simple,
    libraries: { 'plugin.so': 'plugin.c' },
  },
  'benign-envs': { host: 'host.cc', libraries: plain },
  'env-probe': { libraries: plain },
  causes: { libraries: plain },
  leak: { libraries: { 'plugin.so': 'plugin.c' } },
  'cxx-api': { host: simple, libraries: { 'plugin.so': 'op-lifetimes.cc' } },
};

/** onnxruntime-node's runtime has no headers, and serves programs built with older ones. */
const npmRelease = {
  ...newRelease,
  version: '1.30.0',
  needs: { ...newRelease.needs, 'onnxruntime-node for Linux': npmRuntime },
  library: npmRuntime,
  folder: path.dirname(npmRuntime ?? ''),
};
export const allReleases = [...releases, npmRelease];

/** Builds a case into a new folder, where `./host` runs it. */
export async function buildCase(name, release, ...defines) {
  const { libraries, host = 'host.c' } = cases[name];
  const folder = scratchFolder();
  let runtime = release.library;
  // The runtime looks for providers beside itself.
  if (name === 'env-provider') {
    runtime = path.join(
      folder,
      release.api === 16 ? path.basename(runtime) : 'libonnxruntime.so.1',
    );
    copyFileSync(release.library, runtime);
  }
  const common = ['-D_GNU_SOURCE', `-I${casesFolder}/common`, ...release.include, ...defines];
  const linked = [
    '-Wl,--no-as-needed',
    runtime,
    '-ldl',
    `-L${release.folder}`,
    `-Wl,--disable-new-dtags,-rpath,${folder}:${release.folder}`,
  ];

  const make = (how, recipe, output, flags) => {
    const [source, ...own] = recipe.split(' ');
    return how(path.join(casesFolder, name, source), path.join(folder, output), [
      ...common,
      ...own,
      ...flags,
    ]);
  };
  await Promise.all([
    make(compile, host, 'host', linked),
    ...Object.entries(libraries).map(([output, recipe]) =>
      make(compileShared, recipe, output, output === 'backend.so' ? linked : []),
    ),
  ]);
  return folder;
}

/** The line of a case that is marked as its fault. */
export function bugOf(name) {
  for (const file of readdirSync(path.join(casesFolder, name))) {
    const source = path.join(casesFolder, name, file);
    const index = readFileSync(source, 'utf8')
      .split('\n')
      .findIndex((line) => line.includes('// BUG'));
    if (index >= 0) return `${source}:${index + 1}`;
  }
  throw new Error(`${name} has no line marked BUG`);
}

/** Every line that the findings of a rule name. */
export function linesNamed(findings, rule) {
  return findings
    .filter((finding) => finding.rule === rule)
    .flatMap(({ location, related }) => [location, ...related.map((place) => place.location)])
    .map(({ path: file, line }) => `${file}:${line}`);
}
