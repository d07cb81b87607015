// An absurd count or an endless string from each kind of plugin meets a limit of docs/runtimes.md.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { limits } from '../../src/data/probe';
import { compileLibrary } from '../support/compile';
import { inspect } from '../support/inspect';
import { mxnetPlugin, ortPlugin, ortPrelude } from '../support/plugins';

/** Letters up to a page that cannot be read, and no end. */
const above = `#include <string.h>
  #include <sys/mman.h>
  static const char *endless(void) {
    char *text = (char *)mmap(0, 2 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(text + (1 << 20), 1 << 20, PROT_NONE);
    return (const char *)memset(text, 'A', 1 << 20);
  }\n`;

const example = readFileSync(path.join(examplesFolder, 'ort-provider/provider.cc'), 'utf8');

const kinds = {
  operators: (body) => ortPlugin(body, { above }),
  MXNet: (body) => mxnetPlugin(body, { above }),
  provider: (body) =>
    compileLibrary(ortPrelude + above + example.replace('*made = 1;', `$& ${body}`), {
      language: 'cc',
    }),
  Triton: (body) =>
    compileLibrary(
      `#include "triton_abi.h"\n${above}
      void *TRITONBACKEND_ModelInstanceExecute(void) { return 0; }
      TRITONSERVER_Error *TRITONBACKEND_Initialize(TRITONBACKEND_Backend *backend) { ${body} return 0; }`,
    ),
};

const noRuntime = { environment: { CONDA_PREFIX: '', VIRTUAL_ENV: '' }, timeoutSeconds: 100 };
const tooLong = 'longer than the limit of 4096 bytes';
const cutShort = /[^A]A{4096}([^A]|$)/;
const getText = '[](const OrtEpFactory *) { return endless(); }';

test.each([
  ['operators', "domain's name", 'api->CreateCustomOpDomain(endless(), &domain);', tooLong],
  ['operators', 'error', 'return api->CreateStatus(ORT_FAIL, endless());', cutShort],
  ['operators', 'domain count', 'for (;;) api->CreateCustomOpDomain("", &domain);', 'of 100000'],
  ['MXNet', "operator's name", 'add(endless(), unary);', tooLong],
  ['MXNet', "pass's name", 'registry.passes.push_back({endless(), kernel});', tooLong],
  ['MXNet', "partitioner's name", 'registry.partitioners.push_back({endless(), {}});', tooLong],
  ['MXNet', 'operator count', 'registry.operators.resize(100001);', 'the limit is 100000'],
  ['MXNet', 'message count', 'registry.messages.resize(100001);', 'the limit is 100000'],
  [
    'MXNet',
    'device count',
    'add("a", unary); registry.operators[0].forward.devices.resize(5000);',
    'the limit is 4096',
  ],
  [
    'MXNet',
    'strategy count',
    'registry.partitioners.push_back({"p", std::vector<Strategy>(5000)});',
    'the limit is 4096',
  ],
  ['provider', 'name', `factory->GetName = ${getText};`, tooLong],
  ['provider', 'factory count', '*made = -1;', 'factories, and the limit is'],
  [
    'provider',
    'domain count',
    `factory->version = 24;
    factory->GetNumCustomOpDomains = [](OrtEpFactory *, size_t *count) -> OrtStatus * { *count = -1; return 0; };
    factory->GetCustomOpDomains = [](OrtEpFactory *, OrtCustomOpDomain **, size_t) -> OrtStatus * { return 0; };`,
    'the limit is 4096',
  ],
  ['Triton', 'error', 'return TRITONSERVER_ErrorNew(1, endless());', cutShort],
  [
    'Triton',
    'log',
    'const char *text = endless(); for (;;) TRITONSERVER_LogMessage(0, text, 1, text);',
    'printed more than 16 MiB',
  ],
])('%s: an absurd %s fails the load, and says why', async (kind, _, body, words) => {
  const { library, findings } = await inspect(kinds[kind](body), noRuntime);
  expect(library.status).toBe('failed');
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { message: expect.stringMatching(words) },
  ]);
});

test("a provider's endless vendor is cut short", async () => {
  const { library } = await inspect(kinds.provider(`factory->GetVendor = ${getText};`), noRuntime);
  expect(library.sections[0].items[0].detail).toBe(`${'A'.repeat(limits.nameBytes)} 0.1.0`);
});

test('an MXNet refusal has the last of its many messages', async () => {
  const refuse =
    'for (int n = 1; n <= 5000; n++) registry.messages.push_back(std::to_string(n)); return false;';
  const { library } = await inspect(kinds.MXNet(refuse));
  expect([library.messages.length, library.messages.at(-1)]).toEqual([30, '5000']);
});

test("an MXNet parser's absurd counts are left out", async () => {
  const parser =
    '[](const Attributes &, int *in, int *out) -> bool { return *in = *out = 1 << 30; }';
  const { library } = await inspect(kinds.MXNet(`add("wide", ${parser});`));
  expect(library.operators.map(({ name, inputs }) => [name, inputs])).toEqual([
    ['wide', undefined],
  ]);
});

test('a listing that is within every other limit, and still enormous, is stopped', async () => {
  const body = `const char *name = strndup(endless(), 4096);
    for (int n = 0; n < 99999; n++) registry.passes.push_back({name, kernel});`;
  const { library, findings } = await inspect(kinds.MXNet(body), noRuntime);
  expect(library.status).toBe('failed');
  expect(findings[0].message).toContain('a listing of more than 128 MiB');
});
