// Kernels that are written with ONNX Runtime's own headers.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import {
  allocatorFields,
  attributeTypeCodes,
  creationSlots,
  fatalLogLevel,
  tensorValueType,
} from '../../src/runtimes/onnxruntime/attribute-abi';
import { compileLibrary, compileProgram } from '../support/compile';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { newRelease, releases } from '../support/runtimes';
import { outlinesOf } from './support/kernels';

const source = `
#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>
#include <onnxruntime_lite_custom_op.h>
using Floats = Ort::Custom::Tensor<float>;
#define KERNEL(Name, ...) struct Name { \\
  Name(const OrtApi *, const OrtKernelInfo *given) { Ort::ConstKernelInfo info(given); __VA_ARGS__ } \\
  void Compute(const Floats &, Floats &) {}

KERNEL(Plain) };
KERNEL(Reads,
  info.GetAttribute<float>("scale");
  info.GetAttributes<int64_t>("pads");
  try { info.GetAttribute<std::string>("label"); } catch (const Ort::Exception &) {}
  Ort::AllocatorWithDefaultOptions allocator;
  auto table = info.GetTensorAttribute("table", allocator);
  if (table.GetTensorTypeAndShapeInfo().GetElementCount() == 0 || *table.GetTensorData<float>() != 1) abort();
) };
KERNEL(Modes,
  auto pool = info.GetAttribute<std::string>("pool"), edge = info.GetAttribute<std::string>("edge");
  if (pool != "lumped") throw std::invalid_argument("pool must be 'lumped', not " + pool);
  if (edge != "mirrored") throw std::invalid_argument("edge must be 'mirrored', not " + edge);
) };
KERNEL(Describes,
  auto logger = info.GetLogger();
  ORT_CXX_LOG(logger, ORT_LOGGING_LEVEL_WARNING, (info.GetNodeName() + info.GetInputName(0)).c_str());
  if (info.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetElementType() != 1) abort();
  info.GetAttribute<int64_t>("axis");
) };
KERNEL(Borrows,
  const char *names[] = {"T"};
  ONNXTensorElementDataType types[] = {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT};
  info.GetAttribute<int64_t>("before");
  Ort::Op::Create(info.Copy(), "Add", "", 14, names, types, 1, nullptr, 0, 2, 1);
  try { info.GetAttribute<float>("after"); } catch (const Ort::Exception &) {}
) };
#if ORT_API_VERSION >= 17
KERNEL(Infers, info.GetAttribute<float>("scale");)
  static Ort::Status InferOutputShape(Ort::ShapeInferContext &context) {
    if (context.GetInputShape(0).size() != 2) throw std::invalid_argument("a matrix");
    context.GetAttrInt("rows"), context.GetAttrString("layout"), context.GetAttrFloats("ratios");
    try { context.GetAttrInts("order"); } catch (const Ort::Exception &) {}
    return context.SetOutputShape(0, context.GetInputShape(0));
  }
};
#endif

struct ClassicKernel { void Compute(OrtKernelContext *) {} };
struct Classic : Ort::CustomOpBase<Classic, ClassicKernel> {
  void *CreateKernel(const OrtApi &, const OrtKernelInfo *info) const {
    Ort::ConstKernelInfo(info).GetAttributes<float>("weights");
    return new ClassicKernel;
  }
  const char *GetName() const { return "Classic"; }
  size_t GetInputTypeCount() const { return 1; }
  size_t GetOutputTypeCount() const { return 1; }
  ONNXTensorElementDataType GetInputType(size_t) const { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; }
  ONNXTensorElementDataType GetOutputType(size_t) const { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; }
};
static void function(const Floats &, Floats &) {}

extern "C" OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  Ort::InitApi(base->GetApi(ORT_API_VERSION));
  auto *domain = new Ort::CustomOpDomain("test");
#define ADD(Name) domain->Add(Ort::Custom::CreateLiteCustomOp<Name>(#Name, "CPUExecutionProvider"))
  ADD(Plain), ADD(Reads), ADD(Modes), ADD(Describes), ADD(Borrows);
#if ORT_API_VERSION >= 17
  ADD(Infers);
#endif
  domain->Add(new Classic);
  domain->Add(Ort::Custom::CreateLiteCustomOp("Function", "CPUExecutionProvider", function));
  Ort::UnownedSessionOptions(options).Add(*domain);
  return nullptr;
}`;

for (const release of releases) {
  describeWith(release.needs, `kernels for ${release.version}`, () => {
    let built;
    const library = () =>
      (built ??= compileLibrary(source, { language: 'cc', flags: release.include }));
    const known = {
      Plain: '',
      Reads: 'scale: float!, pads: ints!, label: string, table: tensor!',
      Modes: 'pool: string!, edge: string!',
      Describes: 'axis: int!',
      ...(release.api >= 17 && {
        Infers: 'scale: float!, rows: int!, layout: string!, ratios: floats!, order: ints',
      }),
      Classic: 'weights: floats!',
      Function: '',
    };

    test('need no runtime, unless they borrow its operators', async () => {
      const listed = await inspect(library(), { timeoutSeconds: 600 });
      expect(outlinesOf(listed.library)).toEqual({
        ...known,
        Borrows: expect.stringMatching(/^unknown: its kernel calls .*needs a real runtime/),
      });
    });

    test('are all learnt with a runtime', async () => {
      const listed = await inspect(library(), { timeoutSeconds: 600, runtime: release.library });
      expect(outlinesOf(listed.library)).toEqual({
        ...known,
        Borrows: 'before: int!, after: float',
      });
    });
  });
}

describeWith(newRelease.needs, 'the tables for creating a kernel', () => {
  test('agree with the header', async () => {
    const entries = [
      ...Object.entries(creationSlots).map(([name, at]) => [`offsetof(OrtApi, ${name}) / 8`, at]),
      ...Object.entries(allocatorFields).map(([name, at]) => [
        `offsetof(OrtAllocator, ${name})`,
        at,
      ]),
      ...attributeTypeCodes.map((name, code) => [`ORT_OP_ATTR_${name.toUpperCase()}`, code]),
      ['ONNX_TYPE_TENSOR', tensorValueType],
      ['ORT_LOGGING_LEVEL_FATAL', fatalLogLevel],
    ];
    const lines = entries.map(([text]) => `printf("${text} %d\\n", (int)(${text}));`);
    const program = await compileProgram(
      `#include <stddef.h>\n#include <stdio.h>\n#include <onnxruntime_c_api.h>\nint main(void) { ${lines.join('\n')} }`,
      { flags: newRelease.include },
    );
    expect(execFileSync(program, { encoding: 'utf8' }).trim().split('\n')).toEqual(
      entries.map((entry) => entry.join(' ')),
    );
  });
});
