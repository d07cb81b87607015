import type { OneNodeInput, OrtJob, OrtSetup } from '../../runtimes/onnxruntime/job';
import { deviceTypes, registrationName } from '../../runtimes/onnxruntime/provider-abi';
import { exitWhileLoaded, registrationChecks } from '../driver';
import type { Driver } from '../driver';
import { record, step } from '../journal';
import { cString, outputs, pointerTable, readMessage, slotOf } from '../memory';
import { raw } from '../native';
import type { Pointer } from '../native';
import { asPluginsAnswer } from './calls';
import { startProvider } from './factories';
import { imitatedApi } from './imitation';
import { ortPath } from './paths';
import { exerciseHere, runOnWorker } from './session-checks';
import type { Attachment } from './session-checks';
import { SessionHost } from './session-host';

function devicesOf({ calls, env }: SessionHost): Pointer[] {
  const { list, count } = outputs(['list', 'count']);
  calls.do('GetEpDevices', env, list, count);
  return Array.from({ length: Number(raw.readPointer(count)) }, (_, slot) =>
    raw.readPointer(slotOf(raw.readPointer(list), slot)),
  );
}

/** Has the runtime load the provider, and gives the devices that it adds. */
function register(host: SessionHost, { path, entry }: OrtJob) {
  const { calls, env } = host;
  const name = cString(registrationName);
  const before = devicesOf(host);
  step('being registered', { registers: true });
  asPluginsAnswer(entry, () =>
    calls.do('RegisterExecutionProviderLibrary', env, name, ortPath(path)),
  );
  return {
    devices: devicesOf(host).filter((device) => !before.includes(device)),
    unregister: () => {
      step('being unregistered');
      calls.do('UnregisterExecutionProviderLibrary', env, name);
    },
  };
}

function attach(host: SessionHost, job: OrtJob): Attachment {
  const { calls, env } = host;
  const { devices, unregister: detach } = register(host, job);
  if (devices.length === 0)
    return { absence: 'the provider has no device on this machine', detach };

  const options = host.createOptions();
  const oneOfEach = new Map(
    devices
      .toReversed()
      .map((device) => [readMessage(calls.get('EpDevice_EpName', device)), device]),
  );
  for (const [name, device] of oneOfEach) {
    step(`adding ${name} to session options`);
    asPluginsAnswer(`adding ${name} to session options`, () =>
      calls.do(
        'SessionOptionsAppendExecutionProvider_V2',
        options,
        env,
        pointerTable([device]),
        1,
        0n,
        0n,
        0,
      ),
    );
  }
  return { options, detach };
}

function listDevices(job: OrtJob): void {
  const host = new SessionHost(job);
  const { calls } = host;
  const items = register(host, job).devices.map((device) => {
    const hardware = calls.get('EpDevice_Device', device);
    const type =
      deviceTypes[Number(BigInt.asIntN(32, calls.get('HardwareDevice_Type', hardware)))] ??
      'Device';
    const name = [readMessage(calls.get('HardwareDevice_Vendor', hardware)), type].join(' ').trim();
    return { name, detail: readMessage(calls.get('EpDevice_EpName', device)) };
  });
  record({
    type: 'section',
    section: {
      title: 'Devices',
      items: items.length > 0 ? items : [{ name: 'None on this machine' }],
    },
  });
}

export const providerDriver: Driver<OrtSetup, OneNodeInput> = {
  prepare: imitatedApi,
  async list(job) {
    await startProvider(job).register();
  },
  details: listDevices,
  'load-unload': registrationChecks(startProvider)['load-unload'],
  'worker-thread': (job) => runOnWorker(job, attach),
  async 'process-exit'(job) {
    const host = new SessionHost(job);
    const attachment = attach(host, job);
    await exerciseHere(host, attachment, job);
    attachment.detach();
    host.releaseEnv();
    exitWhileLoaded();
  },
};
