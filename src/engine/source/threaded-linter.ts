import { Worker } from 'node:worker_threads';
import { distFile } from '../../data/dist-file';
import type { FileResult, Linter, LintSettings, ScanOptions } from './linter';
import type { Job, Reply, Request } from './worker-protocol';

interface Waiter extends ScanOptions {
  resolve: (results: FileResult[]) => void;
  reject: (error: unknown) => void;
}

/**
 * A linter that works in a thread of its own, started by the first request.
 * A cancelled scan rejects with the signal's reason.
 */
export function startLinter(settings: LintSettings, script = distFile('source-worker.js')): Linter {
  const waiters = new Map<number, Waiter>();
  const unsaved = new Map<string, string>();
  let worker: Worker | undefined;
  let lastId = 0;
  let disposed = false;

  function start(): Worker {
    const started = new Worker(script, { workerData: settings, execArgv: [] });
    const lose = (cause: string) => {
      if (worker !== started) return;
      stop(new Error(`The source analysis stopped (${cause}). It restarts with the next request.`));
    };
    started.on('message', receive);
    started.on('error', (error) => lose(error.message));
    started.on('exit', (code) => lose(`exit code ${code}`));
    started.postMessage({ id: 0, kind: 'restore', texts: unsaved } satisfies Request);
    return started;
  }

  function stop(reason: Error): void {
    void worker?.terminate();
    worker = undefined;
    for (const id of waiters.keys()) take(id)?.reject(reason);
  }

  function take(id: number): Waiter | undefined {
    const waiter = waiters.get(id);
    waiters.delete(id);
    // An idle worker must not keep the process alive.
    if (waiters.size === 0) worker?.unref();
    return waiter;
  }

  function receive(reply: Reply): void {
    if (reply.kind === 'progress') waiters.get(reply.id)?.onProgress?.(reply.done, reply.total);
    else if (reply.kind === 'done') take(reply.id)?.resolve(reply.results);
    else take(reply.id)?.reject(new Error(reply.message));
  }

  async function ask(job: Job, { signal, onProgress }: ScanOptions = {}): Promise<FileResult[]> {
    if (disposed) throw new Error('The source analysis has been shut down.');
    signal?.throwIfAborted();
    const id = ++lastId;
    const cancel = () => {
      worker?.postMessage({ id, kind: 'cancel' } satisfies Request);
      take(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        waiters.set(id, { resolve, reject, onProgress });
        worker ??= start();
        worker.ref();
        worker.postMessage({ id, ...job } satisfies Request);
      });
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  return {
    preview: (file, text) => ask({ kind: 'preview', path: file, text }),
    update(file, text) {
      if (text === undefined) unsaved.delete(file);
      else unsaved.set(file, text);
      return ask({ kind: 'update', path: file, text });
    },
    scan: (options) => ask({ kind: 'scan' }, options),
    dispose() {
      disposed = true;
      stop(new Error('The source analysis has been shut down.'));
    },
  };
}
