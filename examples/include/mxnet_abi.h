// The registration half of MXNet's extension interface, so that the examples build with no MXNet
// installed. It is enough to be listed, not to compute: a real project uses mxnet/lib_api.h.
// Include it in one file of a library, since it defines the exports.
#ifndef OPVET_MXNET_ABI_H
#define OPVET_MXNET_ABI_H

#include <map>
#include <string>
#include <vector>

#ifndef MXNET_ABI_VERSION
#define MXNET_ABI_VERSION 11
#endif

namespace extension {

using Attributes = std::map<std::string, std::string>;
using Parser = bool (*)(const Attributes &, int *inputs, int *outputs);
using Function = void (*)();  // The host only hands these back, so their types do not matter.

struct PerDevice {
  std::vector<const char *> devices;
  std::vector<Function> functions;
};

struct Operator {
  const char *name;
  Parser parse;
  PerDevice forward, backward, stateful;
  Function infer_type, infer_shape;
  bool runs_subgraph;
};

struct Strategy {
  const char *name, *subgraph_operator;
  Function supported_operators;
};

struct Partitioner {
  const char *name;
  std::vector<Strategy> strategies;
};

struct Pass {
  const char *name;
  Function body;
};

struct Registry {
  std::vector<Operator> operators;
  std::vector<Partitioner> partitioners;
  std::vector<Pass> passes;
  std::vector<std::string> messages;
};

static Registry registry;

static void report(PerDevice &source, const char ***devices, Function **functions, int *count) {
  *devices = source.devices.data();
  *functions = source.functions.data();
  *count = source.devices.size();
}

// A result of type int is non-zero for success, unless it is a count.
extern "C" {

int _opVersion() { return MXNET_ABI_VERSION; }
int _opRegSize() { return registry.operators.size(); }
int _partRegSize() { return registry.partitioners.size(); }
int _passRegSize() { return registry.passes.size(); }

void _opRegGet(int index, const char **name, int *runs_subgraph,
               const char ***forward_devices, Function **forward, int *forward_count,
               const char ***backward_devices, Function **backward, int *backward_count,
               const char ***stateful_devices, Function **stateful, int *stateful_count,
               Parser *parse, Function *infer_type, Function *infer_storage, Function *infer_shape,
               Function *mutate_inputs) {
  Operator &op = registry.operators.at(index);
  *name = op.name;
  *runs_subgraph = op.runs_subgraph;
  report(op.forward, forward_devices, forward, forward_count);
  report(op.backward, backward_devices, backward, backward_count);
  report(op.stateful, stateful_devices, stateful, stateful_count);
  *parse = op.parse;
  *infer_type = op.infer_type;
  *infer_shape = op.infer_shape;
  *infer_storage = *mutate_inputs = nullptr;
}

int _opCallParseAttrs(Parser parse, const char *const *keys, const char *const *values, int count,
                      int *inputs, int *outputs) {
  Attributes attributes;
  while (count--) attributes[keys[count]] = values[count];
  return parse(attributes, inputs, outputs);
}

int _partRegGetCount(int index, const char **name) {
  *name = registry.partitioners.at(index).name;
  return registry.partitioners.at(index).strategies.size();
}

void _partRegGet(int partitioner, int index, const char **name, Function *supported_operators,
                 Function *create_selector, Function *review, const char **subgraph_operator) {
  Strategy &strategy = registry.partitioners.at(partitioner).strategies.at(index);
  *name = strategy.name;
  *subgraph_operator = strategy.subgraph_operator;
  *supported_operators = strategy.supported_operators;
  *create_selector = *review = nullptr;
}

void _passRegGet(int index, Function *body, const char **name) {
  *body = registry.passes.at(index).body;
  *name = registry.passes.at(index).name;
}

// MXNet refuses a library that lacks any of these. Each reports failure.
#define UNSUPPORTED(name) int name() { return false; }
UNSUPPORTED(_opCallFree) UNSUPPORTED(_opCallInferShape) UNSUPPORTED(_opCallInferType)
UNSUPPORTED(_opCallInferSType) UNSUPPORTED(_opCallFCompute) UNSUPPORTED(_opCallMutateInputs)
UNSUPPORTED(_opCallCreateOpState) UNSUPPORTED(_opCallDestroyOpState)
UNSUPPORTED(_opCallFStatefulCompute)
UNSUPPORTED(_partCallSupportedOps) UNSUPPORTED(_partCallCreateSelector) UNSUPPORTED(_partCallSelect)
UNSUPPORTED(_partCallSelectInput) UNSUPPORTED(_partCallSelectOutput) UNSUPPORTED(_partCallFilter)
UNSUPPORTED(_partCallReset) UNSUPPORTED(_partCallReviewSubgraph) UNSUPPORTED(_passCallGraphPass)

#if MXNET_ABI_VERSION >= 10
int _msgSize() { return registry.messages.size(); }
void _msgGet(int index, const char **text) { *text = registry.messages.at(index).c_str(); }
#endif

}  // extern "C"
}  // namespace extension

#endif
