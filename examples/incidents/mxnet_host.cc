// Loads an extension as MXNet does. Built with -DFAULTY, a static object closes it at exit, while
// the registry, which has no way to give an operator back, still points into it.
// Usage: mxnet_host LIBRARY
#include <dlfcn.h>

#include <cstdio>
#include <vector>

namespace {

struct Registry {
  std::vector<const char *> names;
  ~Registry() {
    for (const char *name : names) std::printf("forgetting %s\n", name);
  }
} registry;

// Declared later, so destroyed earlier.
struct Libraries {
  std::vector<void *> handles;
#ifdef FAULTY
  ~Libraries() {
    for (void *handle : handles) dlclose(handle);
  }
#endif
} libraries;

template <typename Signature>
Signature *find(void *library, const char *name) {
  return reinterpret_cast<Signature *>(dlsym(library, name));
}

}  // namespace

int main(int count, char **arguments) {
  void *library = count == 2 ? dlopen(arguments[1], RTLD_LAZY) : nullptr;
  if (!library || !find<int(int)>(library, "initialize")(20000)) return 2;
  libraries.handles.push_back(library);

  auto *describe = find<void(int, const char **, ...)>(library, "_opRegGet");
  for (int index = 0; index < find<int()>(library, "_opRegSize")(); index++) {
    const char *name;
    void *rest[15];
    describe(index, &name, rest, rest + 1, rest + 2, rest + 3, rest + 4, rest + 5, rest + 6,
             rest + 7, rest + 8, rest + 9, rest + 10, rest + 11, rest + 12, rest + 13, rest + 14);
    registry.names.push_back(name);
  }
}
