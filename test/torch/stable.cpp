#include <torch/csrc/stable/library.h>

static void idle(StableIValue *, uint64_t, uint64_t) {}

STABLE_TORCH_LIBRARY(firm, m) {
  m.def("keep(Tensor x) -> Tensor");
  m.def("keep.out(Tensor x, Tensor(a!) out) -> ()");
}

STABLE_TORCH_LIBRARY_IMPL(firm, CPU, m) { m.impl("keep", &idle); }

#ifdef DEFINES_TWICE
namespace again {
STABLE_TORCH_LIBRARY(firm, m) {}
}
#endif
