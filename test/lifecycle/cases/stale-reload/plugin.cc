// dlclose succeeds but the library stays mapped, so a rebuilt file is never read.
// Default: a GNU unique symbol. -DTLS: a pending thread_local destructor. -DFIXED -Wl,-z,nodelete: the linker flag.
#if defined(FIXED)
static int &calls() { static int n; return n; }
#elif defined(TLS)
namespace { struct Count { int n; ~Count() { n = 0; } }; }
static int &calls() { thread_local Count count; return count.n; }
#else
inline int &calls() { static int n; return n; } // BUG
#endif
#define ON_COMPUTE() calls()++
#include "op.h"
