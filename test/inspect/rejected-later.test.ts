// Registrations that go through and are refused later, held against what real runtimes do.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { oneNodeModel } from '../support/one-node';
import { compileProgram } from '../support/compile';
import { alarms, inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { newRelease, npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const above = `
  static size_t two(const OrtCustomOp *op) { return 2; }
  static int zero(const OrtCustomOp *op, size_t index) { return 0; }
  static int is_int(const OrtCustomOp *op, size_t index) { return ELEMENT_INT32; }
  static int first_variadic(const OrtCustomOp *op, size_t index) { return index ? ARGUMENT_REQUIRED : ARGUMENT_VARIADIC; }
  static int optional(const OrtCustomOp *op, size_t index) { return ARGUMENT_OPTIONAL; }
  static int variadic(const OrtCustomOp *op, size_t index) { return ARGUMENT_VARIADIC; }
  static size_t none(const OrtCustomOp *op) { return 0; }
  static int yes(const OrtCustomOp *op) { return 1; }
  static OrtStatus *infer(const OrtCustomOp *op, void *context) { return NULL; }
  static void *create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { return NULL; }
  static OrtCustomOp *whole(const char *name) {
    OrtCustomOp *op = (OrtCustomOp *)calloc(1, 512);
    Named named; *op = *fill(&named, name);
    op->GetName = name[0] == 'A' ? name_a : name_b;
    op->version = 14; op->CreateKernel = create; op->KernelDestroy = free;
    op->GetInputCharacteristic = op->GetOutputCharacteristic = op->GetInputMemoryType = zero;
    op->GetVariadicInputMinArity = op->GetVariadicInputHomogeneity = op->GetVariadicOutputMinArity = op->GetVariadicOutputHomogeneity = yes;
    return op;
  }`;
const namers = `static const char *name_a(const OrtCustomOp *op) { return "A"; } static const char *name_b(const OrtCustomOp *op) { return "B"; }`;
const another = (name) =>
  `OrtCustomOpDomain *more; api->CreateCustomOpDomain("${name}", &more); api->CustomOpDomain_Add(more, whole("B")); api->AddCustomOpDomain(options, more);`;
const overload = (change) => `OrtCustomOp *other = whole("A"); ${change} ADD(other);`;

/** Each changes the operator `op`, or adds beside it. Most spoil even a model that uses only Relu. */
const registrations = [
  [
    'two domains of one name',
    another('test'),
    /two domains named "test".*Put its operators in one/,
  ],
  ['two default domains', `{ ${another('')} } { ${another('')} }`, /two domains named ""/],
  [
    'overloads with different input counts',
    overload('other->GetInputTypeCount = two;'),
    /with 2 and with 1 inputs/,
  ],
  [
    'overloads with different output counts',
    overload('other->GetOutputTypeCount = two;'),
    /with 2 and with 1 outputs/,
  ],
  ['overloads that differ in type', overload('other->GetInputType = is_int;')],
  [
    'overloads that differ in what is optional',
    overload('other->GetInputCharacteristic = optional;'),
    /required in one overload/,
  ],
  ['an exact duplicate', overload('')],
  [
    'a variadic input that is not last',
    'op->GetInputTypeCount = two; op->GetInputCharacteristic = first_variadic;',
    /variadic input.*Move it/,
  ],
  [
    'a variadic output that is not last',
    'op->GetOutputTypeCount = two; op->GetOutputCharacteristic = first_variadic;',
    /variadic output/,
  ],
  [
    'an untyped output with no untyped input',
    'op->GetOutputType = zero;',
    /undefined type, and no such inputs/,
  ],
  [
    'an untyped output with two untyped inputs',
    'op->GetOutputType = op->GetInputType = zero; op->GetInputTypeCount = two;',
    /and 2 such inputs/,
  ],
  ['an untyped output with one untyped input', 'op->GetOutputType = op->GetInputType = zero;'],
  [
    'an untyped output that is inferred',
    'op->GetOutputType = zero; op->version = 17; op->InferOutputShapeFn = infer;',
  ],
  [
    'an operator from a later API',
    'op->version = 99; op->KernelCompute = (void *)free;',
    /built for API 99/,
    'A',
  ],
  ...[
    'GetExecutionProviderType',
    'GetInputCharacteristic',
    'GetOutputCharacteristic',
    'GetInputMemoryType',
  ].map((slot) => [
    `a NULL ${slot}`,
    `op->${slot} = NULL;`,
    new RegExp(`leaves ${slot} NULL in A, an operator of version 14.*from any model`),
  ]),
  [
    'a NULL function in a later overload',
    'ADD(whole("A")); op->GetInputMemoryType = NULL;',
    /GetInputMemoryType NULL/,
  ],
  [
    'a NULL function that is newer than the operator',
    'op->version = 12; op->GetInputMemoryType = NULL;',
  ],
  [
    'a NULL function that is as old as the operator',
    'op->version = 13; op->GetInputMemoryType = NULL;',
    /GetInputMemoryType NULL/,
  ],
  [
    'NULL input functions with no inputs',
    'op->GetInputTypeCount = none; op->GetInputMemoryType = op->GetInputCharacteristic = NULL;',
  ],
  ...['Input', 'Output'].flatMap((side) => {
    const makeVariadic = `op->Get${side}Characteristic = variadic;`;
    const clear = (slot) => `op->GetVariadic${side}${slot} = NULL;`;
    return [
      [`a whole variadic ${side}`, makeVariadic],
      [
        `NULL variadic functions with no variadic ${side}`,
        clear('MinArity') + clear('Homogeneity'),
      ],
      ...['MinArity', 'Homogeneity'].map((slot) => [
        `a variadic ${side} with a NULL ${slot}`,
        makeVariadic + clear(slot),
        new RegExp(`GetVariadic${side}${slot} NULL`),
      ]),
    ];
  }),
  [
    'a NULL KernelDestroy',
    'op->KernelDestroy = NULL;',
    /KernelDestroy NULL.*releases a session/,
    'A',
  ],
  ['a kernel that can be destroyed', '', undefined, 'A'],
];

const hostSource = `
  #include <dlfcn.h>
  #include "ort_abi.h"
  int main(int count, char **arguments) {
    const OrtApi *api = ((const OrtApiBase *(*)(void))dlsym(dlopen(arguments[1], RTLD_NOW), "OrtGetApiBase"))()->GetApi(16);
    OrtEnv *env; OrtSessionOptions *options; OrtSession *session;
    api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "host", &env);
    api->CreateSessionOptions(&options);
    if (api->RegisterCustomOpsLibrary_V2(options, arguments[2]) || api->CreateSession(env, arguments[3], options, &session)) return 1;
    api->ReleaseSession(session);
  }`;

describeWith(
  { ...oldRelease.needs, ...newRelease.needs, 'onnxruntime-node for Linux': npmRuntime },
  'ONNX Runtime',
  () => {
    let host;
    beforeAll(async () => {
      host = await compileProgram(hostSource, { flags: ['-ldl'] });
    });

    test.each(registrations)('%s', async (_, change, words = undefined, operator = 'Relu') => {
      const values = { inputs: [{ name: 'x', type: 1 }], outputs: [{ name: 'y', type: 1 }] };
      const bytes = oneNodeModel({
        operator,
        domain: operator === 'Relu' ? '' : 'test',
        opset: 1,
        ...values,
      });
      const model = path.join(scratchFolder({ 'model.onnx': bytes }), 'model.onnx');
      const plugin = await ortPlugin(`OrtCustomOp *op = whole("A"); ${change} ADD(op);`, {
        above: namers + above,
      });
      const [real, ours, said] = [[], [], []];
      for (const runtime of [oldRelease.library, newRelease.library, npmRuntime]) {
        const found = alarms((await inspect(plugin, { runtime })).findings);
        real.push(spawnSync(host, [runtime, plugin, model]).status === 0 ? 'accepted' : 'rejected');
        ours.push(found.length === 0 ? 'accepted' : 'rejected');
        said.push(...found.map(({ message }) => message));
      }
      expect(ours).toEqual(real);
      if (words) expect(said[0]).toMatch(words);
    });
  },
);

test('what MXNet would refuse is reported all at once', async () => {
  const body = `
    registry.operators = {
      {"bare", nullptr, none, none, none, nullptr, kernel, false},
      {"fused", nullptr, cpu, none, none, nullptr, nullptr, true},
      {"elsewhere", unary, {{"CUDA"}, {kernel}}, none, none, kernel, kernel, false},
    };
    registry.partitioners = {{"empty", {}}, {"blind", {{"all", "fused", nullptr}}}};`;
  const { findings } = await inspect(mxnetPlugin(body));
  expect(findings.map(({ rule, severity, message }) => [rule, severity, message])).toEqual(
    [
      ['error', 'bare without setParseAttrs, setInferType, setForward or setCreateOpState'],
      ['error', 'fused without setCreateOpState'],
      ['warning', 'elsewhere for "CUDA"'],
      ['error', 'empty with no strategy'],
      ['warning', 'all of blind no way to select'],
    ].map(([severity, words]) => [
      'invalid-registration',
      severity,
      expect.stringContaining(words),
    ]),
  );
});

test('an MXNet library that hides a required export', async () => {
  const script = path.join(scratchFolder({ map: '{ local: _partCallReset; };' }), 'map');
  const { findings } = await inspect(
    mxnetPlugin('add("op", unary);', { flags: [`-Wl,--version-script,${script}`] }),
  );
  expect(findings).toMatchObject([
    { severity: 'error', message: expect.stringContaining('does not export _partCallReset,') },
  ]);
});
