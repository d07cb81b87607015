import type { Command } from 'commander';
import { createReport } from '../model/report';
import { addFolder, seconds } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';
import { withRuleOptions } from './rule-options';
import type { RuleOptions } from './rule-options';

interface TraceOptions extends OutputOptions, RuleOptions {
  searchPath?: string[];
  timeout?: number;
  reserveAddresses?: boolean;
  save?: string;
}

/** Ends the program when this process is told to end, or at the deadline. The report still follows. */
function stopSignal(timeout: number | undefined): AbortSignal {
  const controller = new AbortController();
  const stop = () => controller.abort();
  for (const name of ['SIGTERM', 'SIGHUP']) process.once(name, stop);
  // The terminal sends this one to the program too, which may have its own use for it.
  process.on('SIGINT', () => undefined);
  if (timeout !== undefined) setTimeout(stop, timeout * 1000).unref();
  return controller.signal;
}

export function addTrace(program: Command, distFolder: string): void {
  withOutputOptions(withRuleOptions(program.command('trace')))
    .description('watch your own program for unsafe unloads and Env faults')
    .usage('[options] -- <program> [args...]')
    .argument('<program...>')
    .passThroughOptions()
    .option('--search-path <folder>', 'also look here for libraries (repeatable)', addFolder)
    .option('--timeout <seconds>', 'end the program after this long', seconds)
    .option(
      '--reserve-addresses',
      "keep unloaded libraries' addresses empty, so that a stale pointer crashes",
    )
    .option('--save <file>', 'save the trace, to open its timeline in the editor')
    .action(async (command: string[], options: TraceOptions) => {
      const { searchPath, timeout, reserveAddresses, save, rule } = options;
      const { traceProgram } = await import('../engine/observe/trace');
      const trace = await traceProgram(distFolder, {
        command,
        searchPaths: searchPath,
        stop: stopSignal(timeout),
        reserveAddresses,
        timelineLines: save !== undefined,
        rules: rule,
      });
      const { findings, ending, notes } = trace;
      await conclude(createReport({ findings, program: { command, ending, notes } }), options);
      if (save !== undefined)
        await (await import('../engine/observe/trace-file')).writeTrace(save, trace);
    });
}
