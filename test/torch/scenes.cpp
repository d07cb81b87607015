// PyTorch's headers are slow to compile, so this one library plays every scene. Its file's name picks one.
#include <ATen/core/Tensor.h>
#include <ATen/core/op_registration/op_registration.h>
#include <dlfcn.h>
#include <torch/library.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>

namespace {

bool plays(const std::string &scene) {
  Dl_info self;
  dladdr(reinterpret_cast<void *>(&plays), &self);
  return std::string(self.dli_fname).find("/lib" + scene + ".so") != std::string::npos;
}

at::Tensor negate(const at::Tensor &x) { return x.neg(); }
at::Tensor negate_copy(at::Tensor x) { return x.neg(); }
at::Tensor shift(const at::Tensor &x, double by) { return x.add(by); }
void clear(at::Tensor &x) { x.zero_(); }

}  // namespace

TORCH_LIBRARY(stage, m) {
  if (plays("sound") || plays("twin")) {
    m.def("negate(Tensor x) -> Tensor");
    m.def("shift.by(Tensor x, float by=1.5) -> Tensor");
    m.def("clear(Tensor(a!) x) -> ()");
    m.def("inferred", &negate);
    m.def("for_python(Tensor x) -> Tensor");
  }
  if (plays("bad-syntax")) m.def("broken(Tensor x,, int n) -> Tensor");
  if (plays("no-result")) m.def("silent(Tensor x)");
  if (plays("long-syntax")) m.def("tall(Tensor x,\n  int a,,\n  int b) -> Tensor");
  if (plays("default-first")) m.def("late(int a=1, int b) -> int");
  if (plays("other-namespace")) m.def("elsewhere::f(int a) -> int");
  if (plays("too-few")) m.def("shift(Tensor x) -> Tensor");
  if (plays("wrong-type")) m.def("shift(Tensor x, int by) -> Tensor");
  if (plays("defined-twice")) m.def("pair(Tensor x) -> Tensor").def("pair(int n) -> int");
  if (plays("misspelt") || plays("misplaced")) m.def("negate(Tensor x) -> Tensor");
  if (plays("relatives")) m.def("pool2d(Tensor x) -> Tensor").def("relu(Tensor x) -> Tensor");
  if (plays("override") || plays("two-signatures")) m.def("same(Tensor x) -> Tensor");
  if (plays("no-effect")) m.def("clear(Tensor x) -> ()");
  if (plays("throws")) throw std::runtime_error("no licence file");
  if (plays("crashes")) raise(SIGSEGV);
  if (plays("exit-crash")) atexit([] { raise(SIGSEGV); });
}

TORCH_LIBRARY_IMPL(stage, CPU, m) {
  if (plays("sound")) {
    m.impl("negate", &negate);
    m.impl("shift.by", &shift);
    m.impl("clear", &clear);
    m.impl("defined_in_python", &negate);
  }
  if (plays("too-few") || plays("wrong-type")) m.impl("shift", &shift);
  if (plays("misspelt")) m.impl("negaet", &negate);
  if (plays("relatives")) m.impl("pool3d", &negate).impl("relu_", &negate);
  if (plays("override")) m.impl("same", &negate).impl("same", &negate);
  if (plays("two-signatures")) m.impl("same", &negate);
}

TORCH_LIBRARY_IMPL(stage, Meta, m) {
  if (plays("sound")) m.impl("negate", &negate);
  if (plays("two-signatures")) m.impl("same", &negate_copy);
}

TORCH_LIBRARY_IMPL(stage_ops, CPU, m) {
  if (plays("misplaced")) m.impl(/* misplaced */ "negate", &negate);
}

TORCH_LIBRARY_FRAGMENT(stage, m) {
  if (plays("sound")) m.def("later(int n) -> int");
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  if (plays("sound")) m.impl("neg", &negate);
}

TORCH_LIBRARY_IMPL(aten, CPU, m) {
  if (plays("override-aten")) m.impl("neg", &negate);
}

static auto legacy =
    plays("sound") ? c10::RegisterOperators().op("older::negate", &negate) : c10::RegisterOperators();

static auto unfit = plays("legacy-unfit") ? c10::RegisterOperators().op("older::f(int n) -> int", &negate)
                                          : c10::RegisterOperators();

static auto *second = plays("second-namespace") ? new auto(MAKE_TORCH_LIBRARY(stage)) : nullptr;
