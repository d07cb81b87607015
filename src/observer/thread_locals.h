#pragma once
#include <stdbool.h>

/* Whether the program's frees come to the observer, and go on to glibc's allocator. */
bool can_watch_frees(void);
