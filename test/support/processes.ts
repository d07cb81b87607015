import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

/** The live processes whose environment holds `mark`, which children inherit. */
export function processesMarked(mark) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/environ`, 'latin1').includes(mark);
      } catch {
        return false;
      }
    });
}

/** Polls for what another process does. Only a hang reaches the limit. */
export const soon = (read) => expect.poll(read, { timeout: 30_000 });

/**
 * C statements that start every kind of descendant, all deaf to SIGTERM: one in the group with an
 * empty environment but for MARK, one in a session of its own, and a daemon that runs another
 * program. They then create the file `started`, and hang.
 */
export const breedAndHang = (started, { clearsEnvironment = true } = {}) => `
  signal(SIGTERM, SIG_IGN);
  int ready[2];
  char byte, mark[100];
  snprintf(mark, sizeof mark, "MARK=%s", getenv("MARK"));
  pipe2(ready, O_CLOEXEC);
  if (${Number(clearsEnvironment)} && !fork()) execle("/bin/sleep", "sleep", "300", NULL, (char *[]){mark, NULL});
  if (!fork()) { setsid(); close(ready[1]); sleep(300); _exit(0); }
  if (!fork()) { setsid(); if (!fork()) execl("/bin/sleep", "sleep", "300", NULL); _exit(0); }
  close(ready[1]);
  read(ready[0], &byte, 1);
  puts("waiting");
  fflush(stdout);
  fclose(fopen("${started}", "w"));
  sleep(300);`;
