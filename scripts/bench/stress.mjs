// A long session of good and bad libraries, and a large workspace against `find`.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { compileShared } from '../compile.mjs';
import { buildExamples } from '../examples.mjs';
import { execute, importSource, medianTimes, ratio, workFolder } from './measure.mjs';

const loads = 1000;
const loadsToWarmUp = 200;
const libraries = 200;
/** How often VS Code asks for the rows of a tree that keeps changing. */
const redrawMilliseconds = 200;

function misbehaving(name, body) {
  const source = path.join(workFolder, `${name}.c`);
  const headers = ['signal', 'stdio', 'unistd'].map((header) => `#include <${header}.h>\n`);
  writeFileSync(source, `${headers.join('')}void RegisterCustomOps(void) { ${body} }`);
  return compileShared(source, path.join(workFolder, `lib${name}.so`));
}

function processesWith(variable) {
  return readdirSync('/proc').filter((id) => {
    try {
      return Number(id) > 0 && readFileSync(`/proc/${id}/environ`).includes(variable);
    } catch {
      return false;
    }
  });
}

async function heldMegabytes() {
  setFlagsFromString('--expose-gc');
  // A buffer's bytes are freed some time after the collection that finds it dead.
  for (let round = 0; round < 3; round++) {
    await sleep(100);
    runInNewContext('gc')();
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

async function longSession(good) {
  const { createInspector } = await importSource('engine/inspector.ts');
  const litter = 'fclose(fopen("litter", "w"));';
  const crashing = await misbehaving('crashing', `${litter} raise(SIGSEGV);`);
  const hanging = await misbehaving('hanging', `${litter} if (!fork()) setsid(); sleep(300);`);
  const mix = [
    ...Array(7).fill([good, 'loaded', 30]),
    ...Array(2).fill([crashing, 'crashed', 30]),
    [hanging, 'timed-out', 3],
  ];
  const inspector = createInspector();
  const environment = { STRESS_BENCH: String(process.pid) };

  async function load(count) {
    let next = 0;
    async function lane() {
      while (next < count) {
        const [file, expected, timeoutSeconds] = mix[next++ % mix.length];
        const { library } = await inspector.inspect(file, { environment, timeoutSeconds });
        if (library.status !== expected) throw new Error(`${file} was ${library.status}.`);
      }
    }
    await Promise.all(Array.from({ length: 8 }, lane));
    return { megabytes: await heldMegabytes(), descriptors: readdirSync('/proc/self/fd').length };
  }

  const warm = await load(loadsToWarmUp);
  const last = await load(loads - loadsToWarmUp);
  const strays = {
    processes: processesWith(`STRESS_BENCH=${process.pid}`).length,
    'temporary folders': readdirSync(path.dirname(workFolder)).filter((name) =>
      name.startsWith(`opvet-job-${process.pid}-`),
    ).length,
    descriptors: last.descriptors - warm.descriptors,
  };
  inspector.dispose();
  return [
    ...Object.entries(strays).map(([unit, value]) => ({
      name: 'left by 1,000 good, crashing and hanging loads',
      value,
      unit,
      limit: 0,
    })),
    {
      name: `memory held after them, to after the first ${loadsToWarmUp}`,
      value: last.megabytes / warm.megabytes,
      unit: '×',
      limit: 1.1,
      detail: `${last.megabytes.toFixed(1)} MB to ${warm.megabytes.toFixed(1)} MB`,
    },
  ];
}

/** 100,000 files in 5,000 folders, with the libraries spread among them. */
function largeWorkspace(plugin) {
  const home = path.join(workFolder, 'workspace');
  for (let index = 0; index < 5000; index++) {
    const folder = path.join(home, `part${index % 50}`, `module${index}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 20; file++) writeFileSync(path.join(folder, `${file}.o`), '');
    if (index % (5000 / libraries) === 0) copyFileSync(plugin, path.join(folder, `lib${index}.so`));
  }
  return home;
}

/** The longest time for which `work` keeps a timer waiting. */
async function longestStall(work) {
  let [longest, last] = [0, performance.now()];
  function tick() {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }
  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return longest;
}

async function crowdedTree(plugin) {
  const home = largeWorkspace(plugin);
  const [{ discoverLibraries }, { createInspector }, { createLibraryStore }, { libraryNodes }] =
    await Promise.all(
      [
        'engine/files/discovery',
        'engine/inspector',
        'editor/libraries/library-store',
        'editor/libraries/nodes',
      ].map((name) => importSource(`${name}.ts`)),
    );
  const { resolveConfiguration } = await importSource('engine/configuration/configuration.ts');
  const inspector = createInspector({ keepSpare: true });
  const ignore = () => undefined;
  const store = createLibraryStore(
    {
      inspector,
      isTrusted: () => true,
      configurationFor: () => resolveConfiguration({ folders: [home] }),
      applyPolicy: (findings) => findings,
      save: ignore,
      onResult: ignore,
      onError: console.error,
    },
    { loaded: [], held: [] },
  );
  const draw = () => libraryNodes(store.entries(), (file) => path.relative(home, file));

  async function firstRows() {
    store.offer(await discoverLibraries(home));
    if (draw().length !== libraries) throw new Error('Discovery missed a library.');
  }
  const [ours, find] = await medianTimes(
    [firstRows, () => execute('find', [home, '-name', '*.so'])],
    { rounds: 7 },
  );

  const redraws = setInterval(draw, redrawMilliseconds);
  const stall = await longestStall(async () => {
    await firstRows();
    const entries = await Promise.all(store.entries().map((entry) => store.load(entry.path)));
    if (entries.some((entry) => entry.inspection?.library.status !== 'loaded'))
      throw new Error('A library did not load.');
  });
  clearInterval(redraws);
  store.dispose();
  inspector.dispose();
  return [
    ratio('rows for 200 libraries among 100,000 files, to find', ours, find, 3),
    ratio('longest stall while all 200 are found and loaded, to find', stall, find, 1),
  ];
}

export default async function run() {
  if (process.platform !== 'linux') return [{ name: 'stress', skipped: 'needs Linux' }];
  const { ortOps } = await buildExamples(workFolder);
  return [...(await longSession(ortOps)), ...(await crowdedTree(ortOps))];
}
