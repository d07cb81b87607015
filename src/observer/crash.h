#pragma once
#include <signal.h>

/* A handler, for use with SA_RESETHAND, after which the process dies as it would have. */
void record_crash(int number, siginfo_t *information, void *context);
