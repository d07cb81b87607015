#pragma once
#include "modules.h"

/* If the module is ONNX Runtime, puts recording functions into its API table. */
void watch_if_runtime(const Module *module);

void forget_runtime_in(const Module *module);
