// Triton's plugin interfaces. Every hook returns an error, which is NULL for success.

export interface Role {
  name: string;
  prefix: string;
  required: string[];
  optional: string[];
}

// prettier-ignore
export const backend: Role = {
  name: 'backend',
  prefix: 'TRITONBACKEND_',
  required: ['ModelInstanceExecute'],
  optional: [
    'Initialize', 'Finalize', 'GetBackendAttribute', 'ModelInitialize', 'ModelFinalize',
    'ModelInstanceInitialize', 'ModelInstanceFinalize', 'ModelInstanceReady',
  ],
};

/** What a server calls on a backend that has no model, in order. Only an error from the first stops it. */
export const backendHooks = {
  start: `${backend.prefix}Initialize`,
  describe: `${backend.prefix}GetBackendAttribute`,
  stop: `${backend.prefix}Finalize`,
};

/** A library may have several, such as a backend with its own batching strategy. */
// prettier-ignore
export const roles: Role[] = [
  backend,
  {
    name: 'batching strategy',
    prefix: 'TRITONBACKEND_',
    required: ['ModelBatcherInitialize', 'ModelBatcherFinalize', 'ModelBatchInitialize', 'ModelBatchIncludeRequest', 'ModelBatchFinalize'],
    optional: [],
  },
  {
    name: 'repository agent',
    prefix: 'TRITONREPOAGENT_',
    required: ['ModelAction'],
    optional: ['Initialize', 'Finalize', 'ModelInitialize', 'ModelFinalize'],
  },
  {
    name: 'cache',
    prefix: 'TRITONCACHE_',
    required: ['CacheInitialize', 'CacheFinalize', 'CacheLookup', 'CacheInsert'],
    optional: [],
  },
];

/** A backend wants the same major version, and a minor one no lower than its own. This suits any. */
export const apiVersion = { major: 1, minor: 99 };

/** By TRITONSERVER_Error_Code. */
// prettier-ignore
export const errorNames = [
  'Unknown', 'Internal', 'Not found', 'Invalid argument', 'Unavailable', 'Unsupported', 'Already exists', 'Cancelled',
];

/** By TRITONSERVER_LogLevel. */
export const logLevels = ['info', 'warning', 'error', 'verbose'];

/** What a server started with no options tells every backend, besides the backends' folder. */
export const defaultConfiguration = {
  'auto-complete-config': 'true',
  'min-compute-capability': '6.000000',
  'default-max-batch-size': '4',
};
