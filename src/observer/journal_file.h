/* The journal's file. It begins with a header, in which a process that cannot write its events leaves its id. */
#pragma once
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>

/* Mapping the header takes the right to read. */
enum { JOURNAL_FLAGS = O_RDWR | O_APPEND };

/* A mapping outlasts any loss of rights, paths or descriptors. */
void map_journal_header(const char *path);

bool append_to_journal(const char *path, const char *text, size_t length);
