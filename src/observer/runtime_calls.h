/* The functions of ONNX Runtime's API table that the observer records. */
#pragma once
#include <stddef.h>

#include "api_table.h"

extern const RuntimeCall env_calls[], session_calls[], provider_calls[]; /* each ends with a NULL name */

/* An OrtStatus pointer, which is NULL for success. */
typedef void *Status;
