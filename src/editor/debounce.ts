export interface Debounced {
  /** Starts the wait afresh. */
  schedule: () => void;
  /** Drops a call that is still waiting. */
  dispose: () => void;
}

export function debounce(milliseconds: number, run: () => void): Debounced {
  let timer: NodeJS.Timeout | undefined;
  return {
    schedule() {
      clearTimeout(timer);
      timer = setTimeout(run, milliseconds);
    },
    dispose: () => clearTimeout(timer),
  };
}
