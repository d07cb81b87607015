/* Two runs at once, in a fixed order: whenever the first pauses, a second thread runs the same
 * session from start to end. Merely starting two threads would miss a narrow race. */
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "guard.h"
#include "old_glibc.h"

enum { POLL_MICROSECONDS = 250, MOST_PAUSES = 16 };

/* OrtApi::Run, and OrtApi::ReleaseStatus. */
typedef void *(*Run)(void *, void *, void *, void *, void *, void *, void *, void *);
typedef void (*ReleaseStatus)(void *);

static Run run;
static ReleaseStatus release_status;
static void **arguments;
static int64_t patience;

static pthread_t other;
static char other_state_file[64];
static sem_t go, ready;
static int pauses;
static bool is_racing, is_other_busy;

static void *run_when_asked(void *unused) {
  snprintf(other_state_file, sizeof other_state_file, "/proc/self/task/%ld/stat", syscall(SYS_gettid));
  sem_post(&ready);
  for (;;) {
    while (sem_wait(&go) != 0) continue;
    if (!__atomic_load_n(&is_other_busy, __ATOMIC_ACQUIRE)) return NULL;
    void **given = arguments;
    void *status = run(given[0], given[1], given[2], given[3], given[4], given[5], given[6], given[7]);
    if (status) release_status(status);
    __atomic_store_n(&is_other_busy, false, __ATOMIC_RELEASE);
  }
}

static int64_t microseconds_of(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

/* The state follows the thread's name, which is in brackets. R is running, or waiting for a processor. */
static bool is_other_runnable(void) {
  char line[128] = {0};
  int file = open(other_state_file, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
  close(file);
  return name_end && name_end[2] == 'R';
}

/* A kernel that holds a lock keeps the other run asleep or spinning. Time in which that run only
 * waits for a processor does not count, so a busy machine gives the same answer. */
static void wait_for_other(void) {
  clockid_t clock = CLOCK_MONOTONIC;
  pthread_getcpuclockid(other, &clock);
  int64_t start = microseconds_of(clock), asleep = 0;
  while (__atomic_load_n(&is_other_busy, __ATOMIC_ACQUIRE) && asleep + microseconds_of(clock) - start < patience) {
    usleep(POLL_MICROSECONDS);
    if (!is_other_runnable()) asleep += POLL_MICROSECONDS;
  }
}

void let_other_run(void) {
  if (!is_racing || pthread_equal(pthread_self(), other) || pauses >= MOST_PAUSES) return;
  if (__atomic_exchange_n(&is_other_busy, true, __ATOMIC_ACQ_REL)) return;
  pauses++;
  sem_post(&go);
  wait_for_other();
}

/* Returns 0 if there is no thread to be had. */
EXPORTED int guard_begin_race(Run function, ReleaseStatus release, void **given, size_t microseconds) {
  run = function;
  release_status = release;
  arguments = given;
  patience = (int64_t)microseconds;
  pauses = 0;
  sem_init(&go, 0, 0);
  sem_init(&ready, 0, 0);
  if (pthread_create(&other, NULL, run_when_asked, NULL) != 0) return 0;
  while (sem_wait(&ready) != 0) continue;
  is_racing = true;
  return 1;
}

/* Returns how often the first run paused. */
EXPORTED int guard_end_race(void) {
  is_racing = false;
  while (__atomic_load_n(&is_other_busy, __ATOMIC_ACQUIRE)) usleep(POLL_MICROSECONDS);
  sem_post(&go);
  pthread_join(other, NULL);
  return pauses;
}
