// The C interface of plugin execution providers. A test holds these tables against the real headers.

export const providerEntries = { create: 'CreateEpFactories', release: 'ReleaseEpFactory' };

/** The first API that can host one. */
export const oldestProviderApi = 23;

/** The fields of OrtEpFactory. One exists only when the `version` at offset 0 is at least `since`. */
export const factoryFields = {
  GetName: { offset: 8, since: 22 },
  GetVendor: { offset: 16, since: 22 },
  CreateEp: { offset: 32, since: 22 },
  GetVersion: { offset: 56, since: 23 },
  GetNumCustomOpDomains: { offset: 128, since: 24 },
  GetCustomOpDomains: { offset: 136, since: 24 },
} as const;

/** Indexes into OrtEpApi. */
export const providerApiSlots = { MemoryInfo_GetMemoryDevice: 6, GetEnvConfigEntries: 49 };

/** Some providers take the name that they are registered under for their own. */
export const registrationName = 'registered';

/** As many as the runtime has space for. */
export const mostFactories = 4;

/** By OrtHardwareDeviceType. */
export const deviceTypes = ['CPU', 'GPU', 'NPU'];
