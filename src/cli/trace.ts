import { closeSync, openSync } from 'node:fs';
import type { Command } from 'commander';
import { messageOf } from '../data/input-error';
import { createReport } from '../data/report';
import { timerDelay } from '../data/settings';
import { applyPolicyToTrace, traceFiles, tracing } from '../engine';
import { asConfigured, configurationOf, policyOf } from './configuration';
import type { SettingFlags } from './configuration';
import { inheritedDescriptors } from './inherited-descriptors';
import { addFolder, seconds } from './load-options';
import { isUnderNohup } from './nohup';
import { conclude, exitStatus, withOutputOptions } from './output';
import type { OutputOptions } from './output';
import { withRuleOptions } from './rule-options';

interface TraceOptions extends OutputOptions, SettingFlags {
  save?: string;
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Ends the program when this process is told to end, or at the deadline. Its reason says which. */
function stopSignal(timeout: number | undefined, ignoresHangUp: boolean): AbortSignal {
  const controller = new AbortController();
  const stop = (name: string) => controller.abort(`on ${name}`);
  process.once('SIGTERM', stop);
  if (ignoresHangUp) process.on('SIGHUP', () => undefined);
  else process.once('SIGHUP', stop);
  // A terminal sends this one to the program too, which may have its own use for it.
  process.on('SIGINT', hasTerminal() ? () => undefined : stop);
  if (timeout !== undefined)
    setTimeout(
      () => controller.abort(`at the timeout of ${timeout} s`),
      timerDelay(timeout),
    ).unref();
  return controller.signal;
}

export function addTrace(program: Command): void {
  // By the time of the action, Node has opened others for its standard streams.
  const descriptors = process.argv.includes('trace') ? inheritedDescriptors() : [];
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
      const { searchPath, timeout, save } = options;
      const configuration = await configurationOf(options);
      const { traceProgram } = await tracing();
      const ignoresHangUp = isUnderNohup();
      const stop = stopSignal(timeout, ignoresHangUp);
      const seen = await traceProgram({
        command,
        // The file's search paths and timeout are for loading plugins, and would change the program.
        searchPaths: searchPath,
        stop,
        descriptors,
        ignoresHangUp,
        reserveAddresses: configuration.reserveAddresses,
        timelineLines: save !== undefined,
      });
      const { findings, skipped = [], ending, notes } = seen;
      const report = createReport({ findings, skipped, program: { command, ending, notes } });
      if (save !== undefined) {
        const { writeTrace } = await traceFiles();
        // The run may have been long, so its report is still given.
        await writeTrace(save, applyPolicyToTrace(seen, policyOf(configuration))).catch(
          (error: unknown) => (report.incomplete = messageOf(error)),
        );
      }
      await conclude(asConfigured(report, configuration), options);
      if (report.incomplete) process.exitCode = exitStatus.couldNot;
    });
}
