// Imports only symbols that both tested releases have, so the loader accepts it in either.
#include <torch/library.h>

static void idle(const c10::OperatorHandle &, torch::jit::Stack *) {}

TORCH_LIBRARY_IMPL(boxed, CPU, m) {
  m.impl("idle", torch::CppFunction::makeFromBoxedFunction<&idle>());
}
