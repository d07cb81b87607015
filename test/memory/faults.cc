// Faults for a sanitizer to see. -DOPERATORS chooses among them, and each marked line is its operator's.
#include <climits>
#include <cstdio>
#include <mutex>
#include <thread>
#include "operators.h"

using Context = OrtKernelContext *;
static volatile int four = 4, largest = INT_MAX;

// More than is kept of a kernel's output.
static void chatter() { for (int line = 0; line < 8000; line++) fputs("some noise\n", stderr); }

struct Overflows {
  void run(Context) {
    std::vector<float> scratch(4);
    scratch[four] = 1; // Overflows
    use(scratch.data());
  }
};
struct Stale {
  void run(Context) {
    char *volatile block = (char *)malloc(4);
    free(block);
    block[1] = 1; // Stale
  }
};
struct Builds {
  Builds() { std::vector<char> table(4); table[four] = 1; use(table.data()); } // Builds
  void run(Context) {}
};
struct BuildsToo {
  BuildsToo() { std::vector<char> table(4); table[four] = 1; use(table.data()); } // BuildsToo
  void run(Context) {}
};
struct Wraps {
  bool is_first = true;
  void run(Context) {
    if (is_first && getenv("CHATTER")) chatter();
    volatile int sum = largest + four; // Wraps
    (void)sum;
    if (is_first && getenv("CHATTER")) chatter();
    is_first = false;
  }
};
struct Races {
  void run(Context) {
    static int count;
    auto work = [] { count++; use(&count); }; // Races
    std::thread first(work), second(work);
    first.join();
    second.join();
  }
};
struct Leaks {
  void run(Context) {
    use(malloc(100)); // Leaks
  }
};
struct Sound {
  std::mutex mutex;
  std::vector<float> scratch;
  void run(Context) {
    std::lock_guard<std::mutex> guard(mutex);
    scratch = std::vector<float>(5);
    scratch[four] = 1;
  }
};

// A traced host runs the operator "Twice".
static const char *name_for(const char *name) {
  const char *traced = getenv("TRACED");
  return traced && strcmp(traced, name) == 0 ? "Twice" : name;
}
#undef ADD
#define ADD(Kernel) add<Kernel>(name_for(#Kernel))

static void add_operators() { OPERATORS; }
