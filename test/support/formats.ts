import { opvet } from './cli';

/** Runs a command in each format. `text`, `json` and `sarif` are what each says, apart from SARIF's results. */
export function inEachFormat([command, ...args], options = {}) {
  const [text, json, sarif] = ['text', 'json', 'sarif'].map((format) =>
    opvet([command, '--format', format, ...args], options),
  );
  if (!sarif.stdout) throw new Error(`opvet ${command} wrote no report: ${sarif.stderr}`);
  const [invocation] = JSON.parse(sarif.stdout).runs[0].invocations;
  return {
    exits: [...new Set([text.status, json.status, sarif.status])],
    text: text.stdout,
    json: json.stdout,
    sarif: invocation.toolExecutionNotifications.map(({ message }) => message.text).join('\n'),
    isSuccessful: invocation.executionSuccessful,
  };
}
