#pragma once
#include "journal.h"
#include "modules.h"

/* Has each fatal signal that the program leaves to the default recorded on its way. */
void watch_crashes(void);

/* Adds "signals": those whose handler is in the module. */
void add_handlers_in(Event *event, const Module *module);
