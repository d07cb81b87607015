#pragma once
#include "journal.h"
#include "modules.h"

/* Adds "keys": for each thread key whose destructor is in the module, its number and how many
 * threads hold a value, first those that will run the destructor and then the rest. */
void add_keys_in(Event *event, const Module *module);

/* A forked child has only the thread that forked. */
void forget_other_threads(void);
