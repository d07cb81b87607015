#pragma once

/* Call it after prepare_patching. */
void watch_runtime_throws(void);
