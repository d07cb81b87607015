// Times what the editor asks of the source analysis, without drawing.
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { importSource, medianTimes, ratio, workFolder } from '../measure.mjs';
import { faultyLoader, plainFunction, times, writeFiles } from './projects.mjs';

const { startLinter } = await importSource('engine/source/threaded-linter.ts');
const { createProject } = await importSource('editor/source/project.ts');

async function withLinter(folder, use) {
  const linter = startLinter({ folders: [folder] });
  try {
    return await use(linter);
  } finally {
    linter.dispose();
  }
}

/** A scan of a generated project of `count` files. */
export async function scan(folder, count) {
  const results = await withLinter(folder, (linter) => linter.scan());
  const { length } = results.flatMap(({ findings }) => findings);
  if (length !== count / 10) throw new Error(`Found ${length} of ${count / 10} bugs.`);
}

export async function longestStall(action) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await action();
  delay.disable();
  return delay.max / 1e6;
}

/** Opens a file in a new window, and waits for its first warning. */
function firstWarning(folder, text) {
  let project;
  return new Promise((resolve, reject) => {
    project = createProject({
      startLinter: () => startLinter({ folders: [folder] }),
      openText: () => text,
      inWorkspace: () => true,
      applyPolicy: (result) => result,
      publish: (_, result) => result?.findings.length && resolve(),
      onError: reject,
    });
    project.touch(path.join(folder, 'opened.cc'));
    void project.flush().then(() => reject(new Error('The opened file got no warning.')));
  }).finally(() => project.dispose());
}

export async function firstWarningRow(crowded) {
  const text = [faultyLoader('Opened'), ...times(14, plainFunction)].join('\n');
  const [among, alone] = await medianTimes(
    [crowded, path.join(workFolder, 'alone')].map((folder) => {
      writeFiles(folder, [['opened.cc', text]]);
      return () => firstWarning(folder, text);
    }),
    { rounds: 5 },
  );
  return ratio('First warning among 5,000 files, to that file alone', among, alone, 1.5);
}

export async function editRow(folder, parse) {
  const parts = times(
    290,
    (id) => (id % 30 === 0 ? faultyLoader(`Edited${id}`) : '') + plainFunction(id),
  );
  const text = parts.join('\n');
  const file = path.join(writeFiles(folder, [['edited.cc', text]]), 'edited.cc');
  let edits = 0;
  const [editing, parsing] = await withLinter(folder, (linter) =>
    medianTimes([() => linter.update(file, `int edit${edits++};\n${text}`), () => parse(text)]),
  );
  return ratio('Edit of a 3,000-line file, to parsing it', editing, parsing, 2);
}
