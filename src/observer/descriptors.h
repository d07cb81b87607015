/* Descriptors for the journal and the observer's own file, in a process that is about to lose the
 * right or the path to open them. Any other process has none of ours. */
#pragma once
#include <stdbool.h>

typedef enum { KEPT_JOURNAL, KEPT_OBSERVER, KEPT_FILES } KeptFile;

void keep_open(KeptFile file, const char *path, int flags);

/* -1 if there is none, or if the number has come to mean another file. */
int kept_descriptor(KeptFile file);

bool is_kept(int descriptor);

/* The highest kept descriptor, or -1. */
int last_kept(void);

/* The entry of an environment that tells the next program of them, or NULL. */
const char *hand_over_descriptors(void);

void inherit_descriptors(void);

enum { DESCRIPTOR_PATH_SIZE = 32 };

/* Writes the descriptor's name under /proc, and gives `path`. */
char *descriptor_path(char path[DESCRIPTOR_PATH_SIZE], int descriptor);
