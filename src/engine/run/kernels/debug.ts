// Starts the probe under gdb, and stops it at the kernel's first line.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '../../../binary/programs';
import { distFile } from '../../../data/dist-file';
import { InputError } from '../../../data/input-error';
import type { LibraryEvidence } from '../../../data/library-evidence';
import { journalDescriptor, lifelineDescriptor } from '../../../data/probe';
import type { Job } from '../../../data/probe';
import type { RunRequest } from '../../../data/run';
import { shellWord, shellWords } from '../../../data/shell-words';
import { runChild } from '../../load/load-library';
import type { Load } from '../../load/load-library';
import type { Outcome } from '../../probe/child';
import { ProbePool } from '../../probe/pool';
import type { RunOptions } from '../../probe/pool';
import { mirrorInto } from '../../probe/work-folder';
import { orderOf, otherLibrariesOf, venueOf, withTensorFiles } from './orders';
import type { TensorFiles } from './tensor-files';

/** The probe announces each kernel's address to the guard, and then a null one. */
const runToKernel = (redirections: string) => `
set print thread-events off
tcatch load /guard\\.so$
commands
silent
end
run ${redirections}
break guard_stop_here
set $opvet_first = $bpnum
commands
silent
end
continue
while *(void **) &guard_kernel
break **(void **) &guard_kernel
commands
silent
end
continue
end
delete $opvet_first
continue
while $opvet_first < $bpnum
set $opvet_first = $opvet_first + 1
delete $opvet_first
end
`;

/** Through the C++ API a kernel starts in the runtime's headers, which this steps through. */
const stepToUsersLine = String.raw`
import re
def opvet_step():
    foreign = re.compile(r'^/usr/(include|lib)/|/include/c\+\+/|/(experimental_)?onnxruntime_\w+\.h$')
    start = gdb.newest_frame().pc()
    library = gdb.solib_name(start)
    if not gdb.newest_frame().find_sal().symtab:
        return print('The kernel has no line numbers. Build it with -g.')
    for _ in range(20000):
        frame = gdb.newest_frame()
        source = frame.find_sal().symtab
        is_inside = gdb.solib_name(frame.pc()) == library
        if is_inside and source and frame.pc() != start and not foreign.search(source.fullname()):
            return
        gdb.execute('step' if is_inside and source else 'finish', to_string=True)
try:
    try: gdb.execute('set suppress-cli-notifications on')
    except gdb.error: pass
    opvet_step()
finally:
    try: gdb.execute('set suppress-cli-notifications off')
    except gdb.error: pass
`;

/** Ctrl+C belongs to gdb while it runs. */
async function runInTerminal(gdb: string, args: string[]): Promise<number> {
  const listeners = process.listeners('SIGINT');
  const ignore = () => undefined;
  process.removeAllListeners('SIGINT').on('SIGINT', ignore);
  try {
    // gdb starts the probe through $SHELL, and the redirections are sh's.
    const env = { ...process.env, SHELL: '/bin/sh', DEBUGINFOD_URLS: '' };
    const [code] = (await once(spawn(gdb, args, { stdio: 'inherit', env }), 'exit')) as [
      number | null,
    ];
    return code ?? 1;
  } finally {
    process.off('SIGINT', ignore);
    for (const listener of listeners) process.on('SIGINT', listener);
  }
}

/** Takes the job that a child would be given, with the same environment. */
class Debugger extends ProbePool {
  exitStatus = 0;

  constructor(
    private readonly gdb: string,
    private readonly files: TensorFiles,
  ) {
    super();
  }

  override async run(job: Job, { node, environment, surroundings }: RunOptions): Promise<Outcome> {
    const { files } = this;
    const workFolder = path.join(files.folder, 'work');
    mkdirSync(workFolder);
    mirrorInto(workFolder, surroundings);
    const jobFile = files.storeBytes(JSON.stringify({ ...job, workFolder }));
    // The plugin's libraries must not reach gdb itself.
    const variables = Object.entries(environment).flatMap(([name, value]) =>
      value === process.env[name] ? [] : `${name}=${value ?? ''}`,
    );
    const redirections = `${shellWord(distFile('probe.js'))} <${shellWord(jobFile)} ${journalDescriptor}>/dev/null ${lifelineDescriptor}</dev/null`;
    const script = runToKernel(redirections);
    this.exitStatus = await runInTerminal(this.gdb, [
      ...['-quiet', '-ex', `set exec-wrapper env ${shellWords(variables)}`],
      ...[
        '-x',
        files.storeBytes(script),
        '-x',
        files.storeBytes(`python\n${stepToUsersLine}\nend\n`),
      ],
      ...['-ex', 'frame', node],
    ]);
    return { records: [], ending: { by: 'finishing' }, output: '', sanitized: [], sections: [] };
  }
}

/** gdb takes over the terminal. Gives its exit status. */
export async function debugKernel(
  load: Load,
  listed: LibraryEvidence,
  request: RunRequest,
): Promise<number> {
  const gdb = process.platform === 'linux' ? findProgram('gdb') : undefined;
  if (!gdb) throw new InputError('Debugging needs gdb on Linux, and there is none on PATH.');
  const venue = await venueOf(load, listed);
  if ('reason' in venue) throw new InputError(venue.reason);
  const excuse = venue.runner.excuse(request);
  if (excuse !== undefined) throw new InputError(excuse);

  return withTensorFiles(async (files) => {
    const pool = new Debugger(gdb, files);
    const orders = [orderOf(request, 0, venue.runner, files)];
    const otherLibraries = otherLibrariesOf(request, load);
    const task = {
      task: 'run',
      orders,
      folder: files.folder,
      otherLibraries,
      isDebugged: true,
    } as const;
    await runChild({ ...load, pool }, { task, host: venue.host });
    return pool.exitStatus;
  });
}
