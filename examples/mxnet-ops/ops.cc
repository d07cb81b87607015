// An MXNet extension that registers three operators, a partitioner and a graph pass.
// Only registration is shown: `kernel` stands where a real library has its functions.
#include "mxnet_abi.h"

using namespace extension;

static void kernel() {}

template <int Inputs>
static bool takes(const Attributes &, int *inputs, int *outputs) {
  *inputs = Inputs;
  *outputs = 1;
  return true;
}

extern "C" int initialize(int host_version) {
  if (host_version < 10900) {
    registry.messages.push_back("needs MXNet 1.9 or later");
    return false;
  }
  const PerDevice none, cpu{{"cpu"}, {kernel}}, both{{"gpu", "cpu"}, {kernel, kernel}};
  registry.operators = {
      {"demo_gemm", takes<2>, both, cpu, none, kernel, kernel, false},
      {"demo_running_mean", takes<1>, none, none, cpu, kernel, kernel, false},
      {"demo_fused", nullptr, none, none, cpu, nullptr, nullptr, true},
  };
  registry.partitioners = {{"demo_fusion", {{"elementwise", "demo_fused", kernel}}}};
  registry.passes = {{"demo_fold_constants", kernel}};
  return true;
}
