/* Keeps the observer in the programs that this one starts. */
#pragma once
#include <stdbool.h>

/* Comes before a change of user or of root folder. */
void keep_access(void);

/* Whether the observer's file can still be opened by the name that it was preloaded under. */
bool has_own_file(void);

/* Whether a new program can be given the observer at all. */
bool can_follow(void);

typedef int Launch(char *const *environment, void *call);

/* Launches with `given` and what it lacks of the observer's variables. An entry that needs no change
 * keeps its address. It takes no lock and no memory but the stack's, so a vfork's child may call it. */
int launch_followed(char *const *given, Launch *launch, void *call);
