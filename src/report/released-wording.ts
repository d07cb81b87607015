// The SARIF fingerprint of a finding with no source line is made from its message. A service would
// take a reworded finding for a new one, so each rewording of such a message needs a row here.

const rewordings: [now: RegExp, released: string][] = [
  [/--provider or "providers" in opvet\.json/g, '--provider or opvet.providers'],
  [/ or "(\w+)" in opvet\.json/g, ' or the setting opvet.$1'],
  [
    /has no plugin entry point\. Opvet looked for .*?\. (?=If )/g,
    "has no plugin entry point: it exports neither RegisterCustomOps (ONNX Runtime) nor _opVersion (MXNet), a provider's CreateEpFactories or a Triton hook. ",
  ],
];

export function asFirstReleased(message: string): string {
  return rewordings.reduce((text, [now, released]) => text.replace(now, released), message);
}
