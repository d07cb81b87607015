// ONNX Runtime's lifetimes: who creates, needs, borrows from and releases what.
import type { Resource } from '../../data/source-facts';
import type { FunctionRow, MemberNeed, MethodRow, Operand, Operation, ResourceRow } from './rows';

export const resources: Record<Resource, ResourceRow> = {
  env: {
    className: 'Env',
    handleName: 'OrtEnv',
    madeBy: /^CreateEnv/,
    searchedFor: true,
    startsRun: true,
    processWide: true,
    mendedByStatic: true,
  },
  session: {
    className: 'Session',
    handleName: 'OrtSession',
    madeBy: /^(CreateSession(From|With|$)|Session$)/,
    searchedFor: true,
    longLived: true,
    usedByAnyCall: true,
  },
  options: {
    className: 'SessionOptions',
    handleName: 'OrtSessionOptions',
    // The setters return the options, and GetUnowned gives another view of the same.
    chainsExcept: /^(Has|GetConfig)/,
    endsHarmlessly: true,
    mendedByStatic: true,
  },
  allocator: {
    className: 'Allocator',
    handleName: 'OrtAllocator',
    startsRun: true,
    mendedByStatic: true,
  },
  domain: {
    className: 'CustomOpDomain',
    handleName: 'OrtCustomOpDomain',
    searchedFor: true,
    startsRun: true,
    endsHarmlessly: true,
    passesNeedsOn: true,
    mendedByStatic: true,
  },
  op: { borrowed: true, mendedByStatic: true },
  library: {},
};

const result: Operand = { at: 'result' };
const argument = (at: number, is: Resource): Required<Operand> => ({ at, is });
const object = (is: Resource): Operand => ({ at: 'object', is });

/** An argument that sets nothing that is followed. */
const other = undefined;

const createEnv = (...settings: NonNullable<Operation['settings']>): Operation => ({
  takes: settings.length + 1,
  creates: 'env',
  settings,
  keepsCode: true,
});

const createSession: Operation = {
  creates: 'session',
  needs: [[result, argument(0, 'env')]],
  consumes: { from: 1, is: 'options' },
  readsPathAt: 1,
};

/** The members of OrtApi. Files are parsed in the order in which these names find them. */
export const functions: Record<string, FunctionRow> = {
  CreateEnv: createEnv('log level', other),
  CreateEnvWithCustomLogger: createEnv('logger', other, 'log level', other),
  CreateEnvWithOptions: createEnv('log level'),
  CreateEnvWithGlobalThreadPools: createEnv('log level', other, 'thread pools'),
  CreateEnvWithCustomLoggerAndGlobalThreadPools: createEnv(
    'logger',
    other,
    'log level',
    other,
    'thread pools',
  ),
  ReleaseEnv: { takes: 1, releases: argument(0, 'env') },

  CreateSession: { takesAtLeast: 4, ...createSession },
  CreateSessionFromArray: { takesAtLeast: 4, ...createSession },
  CreateSessionWithPrepackedWeightsContainer: { takesAtLeast: 4, ...createSession },
  CreateSessionFromArrayWithPrepackedWeightsContainer: { takesAtLeast: 4, ...createSession },
  ReleaseSession: { takes: 1, releases: argument(0, 'session') },
  ReleaseAllocator: { takes: 1, releases: argument(0, 'allocator') },

  CreateSessionOptions: { takes: 1, creates: 'options', seenInMacros: true },
  CloneSessionOptions: { takes: 2, creates: 'options', copies: { at: 0 } },
  ReleaseSessionOptions: { takes: 1, releases: argument(0, 'options') },

  RegisterCustomOpsLibrary: {
    takes: 3,
    opens: { pathAt: 1, intoAt: 0, replacement: 'RegisterCustomOpsLibrary_V2' },
  },
  CreateCustomOpDomain: { takes: 2, creates: 'domain' },
  CustomOpDomain_Add: { borrows: [[argument(0, 'domain'), argument(1, 'op')]] },
  AddCustomOpDomain: { takes: 2, needs: [[argument(0, 'options'), argument(1, 'domain')]] },
  ReleaseCustomOpDomain: { takes: 1, releases: argument(0, 'domain') },

  UnregisterExecutionProviderLibrary: { unsafeAtExit: true },
};

/** The constructors of the C++ API. The first row that fits counts. */
export const constructors: Operation[] = [
  { creates: 'env', takes: 5, settings: ['thread pools', 'logger', other, 'log level'] },
  { creates: 'env', takes: 4, settings: ['log level', other, 'logger'] },
  { creates: 'env', takes: 3, settings: ['thread pools', 'log level'] },
  { creates: 'env', levelAt: 1, settings: ['thread pools', 'log level'] },
  { creates: 'env', settings: ['log level'] },
  { takesAtLeast: 3, ...createSession },
  { creates: 'options' },
  { creates: 'allocator', needs: [[result, { at: 0 }]] },
  { creates: 'domain' },
];

const addDomain: Operation = { takes: 1, needs: [[object('options'), argument(0, 'domain')]] };

/** The methods of the C++ API. The first row that fits counts. */
export const methods: MethodRow[] = [
  { name: 'Add', on: 'domain', takes: 1, borrows: [[object('domain'), argument(0, 'op')]] },
  { name: 'Add', on: 'options', ...addDomain },
  { name: 'Add', given: 'domain', ...addDomain },
  // On an object of unknown type it may be either of those, and neither takes its argument over.
  { name: 'Add', takes: 1 },
  { name: 'Clone', on: 'options', creates: 'options', copies: { at: 'object' } },
];

export const memberNeeds: MemberNeed[] = [
  { dependent: 'session', needed: 'env' },
  { dependent: 'allocator', needed: 'session' },
];

/** Classes that are not followed, but whose destructors call into the runtime. */
export const otherDependentClasses = ['IoBinding'];

/** What a library's entry point puts its operators into, and what a fact calls that. */
export const operatorRegistry = { resource: 'options', registry: 'options' } as const;
