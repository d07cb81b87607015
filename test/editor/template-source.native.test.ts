// An operator whose functions are templates from ONNX Runtime's headers still opens the user's code.
import { expect, test } from 'vitest';
import { compileLibrary } from '../support/compile';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { releases } from '../support/runtimes';
import { clickedLines } from './support/source-lines';

const source = `
#define ORT_API_MANUAL_INIT
#include <cstdio>
#include <onnxruntime_lite_custom_op.h>
using namespace Ort::Custom;
namespace cpu { struct Kernel {
  void Compute(OrtKernelContext *) { puts("on the cpu"); }
}; }
namespace { template <typename T> struct Kernel {
  void Compute(OrtKernelContext *) { puts("in a template"); }
}; }
template <typename K, ONNXTensorElementDataType type>
struct Mix : Ort::CustomOpBase<Mix<K, type>, K> {
  void *CreateKernel(const OrtApi &, const OrtKernelInfo *) const { return new K; }
  const char *GetName() const { return "Mix"; }
  size_t GetInputTypeCount() const { return 1; }
  size_t GetOutputTypeCount() const { return 1; }
  ONNXTensorElementDataType GetInputType(size_t) const { return type; }
  ONNXTensorElementDataType GetOutputType(size_t) const { return type; }
};
static void first(const Tensor<float> &, Tensor<float> &) { puts("first"); }
static void second(const Tensor<float> &, Tensor<float> &) { puts("second"); }
struct Merge {
  Merge(const OrtApi *, const OrtKernelInfo *) {}
  void Compute(const Tensor<float> &, Tensor<float> &) { puts("merge"); }
};
extern "C" OrtStatus *RegisterCustomOps(OrtSessionOptions *raw, const OrtApiBase *base) {
  Ort::InitApi(base->GetApi(ORT_API_VERSION));
  static Ort::CustomOpDomain domain("cxx");
  domain.Add(new Mix<cpu::Kernel, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT>);
  domain.Add(new Mix<Kernel<double>, ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE>);
  domain.Add(CreateLiteCustomOp("First", "CPUExecutionProvider", first));
  domain.Add(CreateLiteCustomOp("ANameThatIsTooLongToLieInItsString", "CPUExecutionProvider", second));
  domain.Add(CreateLiteCustomOp<Merge>("Merge", "CPUExecutionProvider"));
  Ort::UnownedSessionOptions(raw).Add(domain);
  return nullptr;
}`;

for (const release of releases) {
  describeWith(release.needs, `the headers of ${release.version}`, () => {
    test.each(['-O0', '-O2'])('under %s', async (level) => {
      const flags = [...release.include, level];
      const lines = await clickedLines(
        await inspect(compileLibrary(source, { language: 'cc', flags })),
      );
      expect(lines.map(([, line]) => /puts\("(.*)"/.exec(line)?.[1] ?? line)).toEqual([
        'on the cpu',
        'in a template',
        'first',
        'second',
        'merge',
      ]);
    });
  });
}
