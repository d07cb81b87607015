// The thread in which the source analysis runs.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../data/input-error';
import type { FileResult, LintSettings } from './linter';
import { localLinter } from './local-linter';
import type { Reply, Request } from './worker-protocol';

const unsaved = new Map<string, string>();
const linter = localLinter(workerData as LintSettings, unsaved);
const scans = new Map<number, AbortController>();

function send(reply: Reply): void {
  parentPort?.postMessage(reply);
}

function answer(id: number, work: Promise<FileResult[]>): void {
  work
    .then((results) => send({ id, kind: 'done', results }))
    .catch((error: unknown) => send({ id, kind: 'failed', message: messageOf(error) }))
    .finally(() => scans.delete(id));
}

function startScan(id: number): Promise<FileResult[]> {
  const controller = new AbortController();
  scans.set(id, controller);
  return linter.scan({
    signal: controller.signal,
    onProgress: (done, total) => send({ id, kind: 'progress', done, total }),
  });
}

parentPort?.on('message', (request: Request) => {
  switch (request.kind) {
    case 'preview':
      answer(request.id, linter.preview(request.path, request.text));
      break;
    case 'update':
      answer(request.id, linter.update(request.path, request.text));
      break;
    case 'scan':
      answer(request.id, startScan(request.id));
      break;
    case 'cancel':
      scans.get(request.id)?.abort();
      break;
    case 'restore':
      for (const [file, text] of request.texts) unsaved.set(file, text);
  }
});
