// Libraries written against ONNX Runtime's own headers, listed with no runtime in reach.
import path from 'node:path';
import { expect, test } from 'vitest';
import { signatureOf } from '../../src/data/operator';
import { compileLibrary } from '../support/compile';
import { alarms, inspect, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { releases } from '../support/runtimes';

const classOperator = `
struct Kernel { void Compute(OrtKernelContext *) {} };
struct Mix : Ort::CustomOpBase<Mix, Kernel> {
  void *CreateKernel(const OrtApi &, const OrtKernelInfo *) const { return new Kernel; }
  const char *GetName() const { return "Mix"; }
  size_t GetInputTypeCount() const { return 2; }
  size_t GetOutputTypeCount() const { return 1; }
  ONNXTensorElementDataType GetInputType(size_t index) const {
    return index ? ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING : ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE;
  }
  ONNXTensorElementDataType GetOutputType(size_t) const { return ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL; }
};`;

const entryPoint = (body) => `
extern "C" OrtStatus *RegisterCustomOps(OrtSessionOptions *raw, const OrtApiBase *base) {
#ifdef ORT_API_MANUAL_INIT
  Ort::InitApi(base->GetApi(ORT_API_VERSION));
#endif
  Ort::UnownedSessionOptions options(raw);
  static Ort::CustomOpDomain domain("cxx");
  ${body}
  options.Add(domain);
  return nullptr;
}`;

const listing = ({ library }) =>
  library.operators.map((operator) => `${operator.name} ${signatureOf(operator)}`);

for (const release of releases) {
  const build = (source, flags) =>
    compileLibrary(source, { language: 'cc', flags: [...release.include, ...flags] });
  const manual = ['-DORT_API_MANUAL_INIT'];

  describeWith(release.needs, `the headers of ${release.version}`, () => {
    test.each([
      ['initialised by hand', manual],
      ['linked to the runtime', release.link],
    ])('the C++ API, %s', async (_, flags) => {
      const body = `static Mix mix;
        options.AddConfigEntry("mix", "on");
        if (options.HasConfigEntry("mix") && options.GetConfigEntry("mix") == "on") domain.Add(&mix);`;
      const result = await inspect(
        build(`#include <onnxruntime_cxx_api.h>\n${classOperator}${entryPoint(body)}`, flags),
      );
      expect(alarms(result.findings)).toEqual([]);
      expect(result.library.notes).toEqual([]);
      expect(listing(result)).toEqual(['Mix (double, string) → bool']);
    });

    test('lite operators', async () => {
      const source = `#include <onnxruntime_lite_custom_op.h>
        using namespace Ort::Custom;
        static void pick(const Tensor<float> &, const Tensor<int32_t> &, Tensor<float> &) {}
        ${entryPoint('domain.Add(CreateLiteCustomOp("Pick", "CPUExecutionProvider", pick));')}`;
      const result = await inspect(build(source, manual));
      expect(alarms(result.findings)).toEqual([]);
      expect(listing(result)).toEqual([
        expect.stringMatching(/^Pick \(float\??, int32\??\) → float\??$/),
      ]);
    });

    test('a dependency of the library links the runtime, and registers for it', async () => {
      const helper = await compileLibrary(
        '#include "ort_abi.h"\nconst OrtApi *own_api(void) { return OrtGetApiBase()->GetApi(1); }',
        {
          name: 'libhelper.so',
          flags: release.link,
        },
      );
      const folder = path.dirname(helper);
      const plugin = ortPlugin('api = own_api(); ADD(new_op("Deep"));', {
        above: 'const OrtApi *own_api(void);',
        flags: [`-L${folder}`, '-lhelper', `-Wl,-rpath,${folder}`],
      });
      expect(names((await inspect(plugin)).library.operators)).toEqual(['Deep']);
    });
  });
}
