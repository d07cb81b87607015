// What ONNX Runtime does with an Env that is left at exit.

/** Up to this release a static destructor tears it down. */
export const lastTearingDown = 20;
const firstAbandoning = 24;

export function exitFateOf(version: string): 'torn down' | 'abandoned' | 'unknown' {
  const release = Number(version.split('.')[1]);
  if (release <= lastTearingDown) return 'torn down';
  return release >= firstAbandoning ? 'abandoned' : 'unknown';
}
