// Lists a plugin execution provider, with no runtime.
import { limits } from '../../data/probe';
import type { OrtJob } from '../../runtimes/onnxruntime/job';
import {
  factoryFields,
  mostFactories,
  providerApiSlots,
  providerEntries,
  registrationName,
} from '../../runtimes/onnxruntime/provider-abi';
import type { Started } from '../driver';
import { record, step } from '../journal';
import {
  cString,
  indexes,
  outputs,
  pointerSize,
  pointerTable,
  readMessage,
  readName,
  slotOf,
} from '../memory';
import { call, callAside, callback, raw, signature } from '../native';
import type { Pointer } from '../native';
import { loadPlugin } from '../plugin';
import { codeAt } from '../system/code-at';
import { shortenExit } from '../system/containment';
import { signatures, success } from './api';
import type { Api } from './api';
import { Calls } from './calls';
import { listDomain } from './custom-ops';
import { recordDomains } from './domains';
import type { Domains } from './domains';
import { createHost } from './host';
import { unsupported } from './imitation';

const createFactories = signature(
  'pointer',
  'pointer',
  'pointer',
  'pointer',
  'pointer',
  'size',
  'pointer',
);
const getDomains = signature('pointer', 'pointer', 'pointer', 'size');
const mostSubTableSlots = 256;
const warningLevel = 2;

/** The logger is ours even beside a real runtime, which gives one only to a provider that it loads. */
function imitateLogger(api: Api): void {
  api.set({
    Logger_LogMessage: callback(
      signature('pointer', 'pointer', 'int', 'pointer'),
      (_logger, _level, text) => {
        record({ type: 'message', text: readMessage(text) });
        return success;
      },
    ),
    Logger_GetLoggingSeverityLevel: callback(signatures.two, (_logger, level) => {
      raw.writeInt(level, warningLevel);
      return success;
    }),
  });
}

/** Factories commonly make these as they are constructed, and only keep them. */
function imitateFactoryNeeds(api: Api): void {
  const subTable = (name: string, known: [slot: number, target: Pointer][] = []) => {
    const table = pointerTable(
      Array<Pointer>(mostSubTableSlots).fill(unsupported(api, () => `a function of ${name}`)),
    );
    for (const [slot, target] of known) raw.writePointer(slotOf(table, slot), target);
    return callback(signatures.getPointer, () => table);
  };
  const making = (inputs: number) =>
    callback(signature('pointer', ...Array<'pointer'>(inputs + 1).fill('pointer')), (...values) => {
      raw.writePointer(values[inputs] ?? 0n, raw.allocate(1));
      return success;
    });
  const nothing = callback(signatures.getPointer, () => success);
  api.set({
    GetEpApi: subTable('OrtEpApi', [
      [providerApiSlots.MemoryInfo_GetMemoryDevice, callback(signatures.one, (memory) => memory)],
      [providerApiSlots.GetEnvConfigEntries, making(0)],
    ]),
    GetModelEditorApi: subTable('OrtModelEditorApi'),
    GetCompileApi: subTable('OrtCompileApi'),
    CreateMemoryInfo: making(4),
    CreateCpuMemoryInfo: making(2),
    CreateMemoryInfo_V2: making(7),
    ReleaseMemoryInfo: nothing,
    CreateKeyValuePairs: making(0),
    AddKeyValuePair: nothing,
    GetKeyValue: nothing,
    ReleaseKeyValuePairs: nothing,
  });
}

function field(factory: Pointer, name: keyof typeof factoryFields): Pointer {
  const { offset, since } = factoryFields[name];
  const exists = since === factoryFields.GetName.since || raw.readInt(factory) >= since;
  return exists ? raw.readPointer(factory + BigInt(offset)) : 0n;
}

function describeFactory(factory: Pointer) {
  const text = (name: keyof typeof factoryFields) =>
    field(factory, name) && call(field(factory, name), signatures.one, factory);
  const [vendor, version] = [readMessage(text('GetVendor')), readMessage(text('GetVersion'))];
  const name = readName(text('GetName'), "a provider's name");
  const code = codeAt(field(factory, 'CreateEp'), field(factory, 'GetName'));
  record({ type: 'code', named: { role: 'provider', name, code } });
  return { name, detail: [vendor, version].filter(Boolean).join(' ') };
}

function listOperators(api: Api, factory: Pointer, { created }: Domains): void {
  const [getCount, getAll] = [
    field(factory, 'GetNumCustomOpDomains'),
    field(factory, 'GetCustomOpDomains'),
  ];
  const { count } = outputs(['count']);
  if (!getCount || !getAll) return;
  api.require('GetNumCustomOpDomains', call(getCount, signatures.two, factory, count));
  const slots = indexes(Number(raw.readPointer(count)), 'domains', limits.arguments);
  const handles = raw.allocate((slots.length + 1) * pointerSize);
  api.require('GetCustomOpDomains', call(getAll, getDomains, factory, handles, slots.length));
  for (const slot of slots) {
    const domain = created.get(raw.readPointer(slotOf(handles, slot)));
    if (domain) listDomain(domain);
  }
}

export function startProvider(job: OrtJob): Started {
  const { api, base } = createHost(job);
  if (job.host === undefined) imitateFactoryNeeds(api);
  // A provider is always loaded by an Env, and may read that Env's configuration.
  else new Calls(api.table).make('CreateEnv', warningLevel, cString('opvet'));
  imitateLogger(api);
  const domains = recordDomains(api, () => false);
  const plugin = loadPlugin(job.path, { lazy: false });
  shortenExit();

  async function register(): Promise<void> {
    const { entry } = job;
    const { count, logger } = outputs(['count', 'logger']);
    const factoryList = raw.allocate(mostFactories * pointerSize);
    step(`running ${entry}`);
    const status = await callAside(
      plugin.require(entry),
      createFactories,
      cString(registrationName),
      base,
      logger,
      factoryList,
      mostFactories,
      count,
    );
    api.require(entry, status);

    const factories = indexes(Number(raw.readPointer(count)), 'factories', mostFactories).map(
      (slot) => raw.readPointer(slotOf(factoryList, slot)),
    );
    step('describing its providers');
    record({
      type: 'section',
      section: { title: 'Providers', role: 'provider', items: factories.map(describeFactory) },
    });
    for (const factory of factories) listOperators(api, factory, domains);

    const release = plugin.find(providerEntries.release);
    step(`running ${providerEntries.release}`);
    if (release) for (const factory of factories) await callAside(release, signatures.one, factory);
  }
  return { plugin, register };
}
