const clearLine = '\r\x1b[K';

/** Runs `work` with a line of progress, which only a terminal is shown. */
export async function withProgress<T>(
  noun: string,
  work: (onProgress?: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work();
  try {
    return await work((done, total) =>
      process.stderr.write(`${clearLine}${done} of ${total} ${noun}`),
    );
  } finally {
    process.stderr.write(clearLine);
  }
}
