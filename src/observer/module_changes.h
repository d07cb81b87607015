/* Keeps the list of modules up to date, and records how it changes. */
#pragma once
#include "lock.h"
#include "modules.h"

/* Brings the list up to date, and records each load and unload. */
void refresh_modules(void);

/* Records that a module's destructors have run, and that it is about to be unmapped. */
void module_is_going(Module *module);

/* Held while the list changes, and across a fork. */
extern Lock modules_lock;
