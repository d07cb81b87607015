/* The part of Triton's backend interface that the example uses. The server defines these functions.
 * A real project includes triton/core/tritonbackend.h instead. */
#ifndef OPVET_TRITON_ABI_H
#define OPVET_TRITON_ABI_H

#include <stddef.h>
#include <stdint.h>

typedef struct TRITONBACKEND_Backend TRITONBACKEND_Backend;
typedef struct TRITONSERVER_Error TRITONSERVER_Error; /* NULL means success */
typedef struct TRITONSERVER_Message TRITONSERVER_Message;

enum { TRITONSERVER_LOG_INFO };
enum { TRITONSERVER_ERROR_INTERNAL = 1, TRITONSERVER_ERROR_UNSUPPORTED = 5 };

TRITONSERVER_Error *TRITONBACKEND_ApiVersion(uint32_t *major, uint32_t *minor);
TRITONSERVER_Error *TRITONBACKEND_BackendName(TRITONBACKEND_Backend *, const char **name);
TRITONSERVER_Error *TRITONBACKEND_BackendConfig(TRITONBACKEND_Backend *, TRITONSERVER_Message **);
TRITONSERVER_Error *TRITONSERVER_MessageSerializeToJson(TRITONSERVER_Message *, const char **json,
                                                        size_t *size);
TRITONSERVER_Error *TRITONSERVER_LogMessage(int level, const char *file, int line,
                                            const char *text);
TRITONSERVER_Error *TRITONSERVER_ErrorNew(int code, const char *text);

#endif
