// Each marked line leaks for the operator that it names. With -DFIXED none does.
#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <unistd.h>
#include "operators.h"

#ifdef FIXED
#define FIX(statement) statement
#else
#define FIX(statement)
#endif

using Context = OrtKernelContext *;
using Guard = std::lock_guard<std::mutex>;
static std::mutex mutex;

struct Malloc {
  void run(Context) {
    void *block = malloc(1); // run Malloc
    use(block);
    FIX(free(block));
  }
};
struct New {
  void run(Context) {
    auto *scratch = new float[1024]; // run New
    use(scratch);
    FIX(delete[] scratch);
  }
};
struct History {
  std::vector<float> seen;
  void *label = nullptr;
  ~History() { FIX(free(label)); }
  void run(Context) {
    Guard guard(mutex);
    if (!label) label = malloc(200); // session History
    seen.push_back(1); // run History
    FIX(if (seen.size() == 100) seen.clear());
  }
};
struct Queue {
  std::deque<std::array<char, 64>> seen;
  void run(Context) {
    Guard guard(mutex);
    seen.push_back({}); // run Queue
    FIX(if (seen.size() > 100) seen.pop_front());
  }
};
struct Info {
  void run(Context context) {
    const OrtValue *input; OrtTensorTypeAndShapeInfo *shape;
    must(api->KernelContext_GetInput(context, 0, &input));
    must(api->GetTensorTypeAndShape(input, &shape)); // run Info
    FIX(api->ReleaseTensorTypeAndShapeInfo(shape));
  }
};
struct Arena {
  void run(Context context) {
    OrtMemoryInfo *memory; OrtAllocator *allocator;
    must(api->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
    must(api->KernelContext_GetAllocator(context, memory, &allocator));
    void *block = allocator->Alloc(allocator, 512); // run Arena
    use(block);
    FIX(allocator->Free(allocator, block));
    api->ReleaseAllocator(allocator);
    api->ReleaseMemoryInfo(memory);
  }
};
// The leak is the smaller of its allocations, and comes after a cache that fills.
struct Cached {
  std::map<int, std::string> cache;
  int runs = 0;
  void run(Context) {
    Guard guard(mutex);
    cache[runs++ % 1500].assign(500, 'x');
    char *name = strdup("cached"); // run Cached
    use(name);
    FIX(free(name));
  }
};
struct Table {
  std::vector<double> *table;
  Table() { table = new std::vector<double>(500); } // session Table
  ~Table() { use(table); FIX(delete table); }
  void run(Context) {}
};
struct Lazy {
  void *scratch = nullptr;
  ~Lazy() { FIX(free(scratch)); }
  void run(Context) {
    Guard guard(mutex);
    if (!scratch) scratch = aligned_alloc(64, 2048); // session Lazy
  }
};
struct Both {
  void *state;
  Both() { state = calloc(1, 300); } // session Both
  ~Both() { use(state); FIX(free(state)); }
  void run(Context) {
    void *block = realloc(nullptr, 9000); // run Both
    use(block);
    FIX(free(block));
  }
};

// These are sound either way.
struct Replaces {
  std::vector<char> last;
  void run(Context) { Guard guard(mutex); last = std::vector<char>(8192); }
};
struct FillsOnce {
  void run(Context) { static std::vector<float> table(100000); use(table.data()); }
};
struct Remembers {
  Remembers() {
    static std::deque<std::string> latest;
    latest.emplace_back(1000, 'x');
    if (latest.size() > 40) latest.pop_front();
  }
  void run(Context) {}
};

// It cannot fill its cache within a check.
struct Slow {
  std::deque<std::string> latest;
  void run(Context) {
    usleep(50000);
    Guard guard(mutex);
    latest.emplace_back(1000, 'x');
    if (latest.size() > 1000) latest.pop_front();
  }
};

static void add_operators() {
#ifdef SLOW
  ADD(Slow);
#else
  ADD(Replaces); ADD(Arena); ADD(Lazy);
#endif
#ifdef ALL
  ADD(FillsOnce); ADD(Remembers);
  ADD(Malloc); ADD(New); ADD(History); ADD(Queue); ADD(Info); ADD(Cached); ADD(Table); ADD(Both);
#endif
}
