// The SARIF fingerprint of a finding with no source line is made from its message. A service would
// take a reworded finding for a new one, so each rewording of such a message needs a row here.

const rewordings: [now: RegExp | string, released: string][] = [
  [/--provider or "providers" in opvet\.json/g, '--provider or opvet.providers'],
  [/ or "(\w+)" in opvet\.json/g, ' or the setting opvet.$1'],
  [
    /has no plugin entry point\. Opvet looked for .*?\. (?=If )/g,
    "has no plugin entry point: it exports neither RegisterCustomOps (ONNX Runtime) nor _opVersion (MXNet), a provider's CreateEpFactories or a Triton hook. ",
  ],
  ['the first session reads memory that is no longer valid', 'the first session reads dead memory'],
  ['ONNX Runtime still uses the old kernel', 'ONNX Runtime uses the old kernel all the same'],
  ['It would crash its host at the same step', 'It would take its host down at the same step'],
  [/, on a null pointer| The line needs a build with -g\./g, ''],
  [/ This is only a hint: Triton .*/, ''],
  [/GetApi\(\d+\) returns NULL there\. .*? fails to load/, 'GetApi returns NULL there'],
  ['leaves a wrong reference count for the next Env', 'spoils the count for the next Env'],
  ['on_exit callback is still registered', 'on_exit callback is still due'],
  ['Keep Python code in a separate library', 'Keep Python code in a library apart'],
  ['That is part of Python, so', "That is Python's own, so"],
  [/^Process \d+ \(.*?\), a child.*?, crashed (?=with SIG)/g, 'The process crashed '],
  [
    'The first logger and its data stay in use until the last release. Create the Env in one place.',
    'Give the settings to the first create.',
  ],
  [
    'while its callbacks and their data last, and it has no provider',
    'until it has a provider or a callback',
  ],
  [
    "Give the output the operator's type in the model, and Cast after it.",
    'Cast in the model, or register an overload for those types.',
  ],
  ['Give each library its own domain.', 'Give each its own.'],
  ['its host was releasing the Env', "meeting the release of the host's Env"],
  ['has that symbol with the other std::string ABI', 'has the same with the other std::string ABI'],
  [/ONNX Runtime still calls (it|them)/g, 'ONNX Runtime calls $1 all the same'],
];

export function asFirstReleased(message: string): string {
  return rewordings.reduce((text, [now, released]) => text.replace(now, released), message);
}
