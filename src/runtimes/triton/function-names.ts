// The functions in Triton's headers, by the release that brought them. A newer server may have more.

/** The last release whose headers are in the table. */
export const newestRelease = '26.06';

/**
 * A release, the minor version of its backend API, and its new functions: `BACKEND: 'Name'` is
 * TRITONBACKEND_Name. Some came with no new version, and no release has the versions in the gaps.
 */
// prettier-ignore
const history: [release: string, minor: number, names: Record<string, string>][] = [
  ['20.10', 0, { BACKEND: `
    ApiVersion BackendArtifacts BackendConfig BackendExecutionPolicy BackendMemoryManager
    BackendName BackendSetExecutionPolicy BackendSetState BackendState Finalize Initialize
    InputBuffer InputProperties MemoryManagerAllocate MemoryManagerFree ModelAutoCompleteConfig
    ModelBackend ModelConfig ModelFinalize ModelInitialize ModelInstanceDeviceId
    ModelInstanceExecute ModelInstanceFinalize ModelInstanceInitialize ModelInstanceKind
    ModelInstanceModel ModelInstanceName ModelInstanceReportBatchStatistics
    ModelInstanceReportStatistics ModelInstanceSetState ModelInstanceState ModelName
    ModelRepository ModelServer ModelSetConfig ModelSetState ModelState ModelVersion
    OutputBuffer RequestCorrelationId RequestId RequestInput RequestInputByIndex
    RequestInputCount RequestInputName RequestOutputCount RequestOutputName RequestRelease
    ResponseDelete ResponseFactoryDelete ResponseFactoryNew ResponseFactorySendFlags ResponseNew
    ResponseNewFromFactory ResponseOutput ResponseSend ResponseSetBoolParameter
    ResponseSetIntParameter ResponseSetStringParameter`, SERVER: `
    ApiVersion DataTypeByteSize DataTypeString ErrorCode ErrorCodeString ErrorDelete
    ErrorMessage ErrorNew InferenceRequestAddInput InferenceRequestAddRequestedOutput
    InferenceRequestAppendInputData InferenceRequestCorrelationId InferenceRequestDelete
    InferenceRequestFlags InferenceRequestId InferenceRequestNew InferenceRequestPriority
    InferenceRequestRemoveAllInputData InferenceRequestRemoveAllInputs
    InferenceRequestRemoveAllRequestedOutputs InferenceRequestRemoveInput
    InferenceRequestRemoveRequestedOutput InferenceRequestSetCorrelationId
    InferenceRequestSetFlags InferenceRequestSetId InferenceRequestSetPriority
    InferenceRequestSetReleaseCallback InferenceRequestSetResponseCallback
    InferenceRequestSetTimeoutMicroseconds InferenceRequestTimeoutMicroseconds
    InferenceResponseDelete InferenceResponseError InferenceResponseId InferenceResponseModel
    InferenceResponseOutput InferenceResponseOutputClassificationLabel
    InferenceResponseOutputCount InferenceResponseParameter InferenceResponseParameterCount
    InferenceTraceActivityString InferenceTraceDelete InferenceTraceId InferenceTraceLevelString
    InferenceTraceModelName InferenceTraceModelVersion InferenceTraceNew InferenceTraceParentId
    InstanceGroupKindString LogIsEnabled LogMessage MemoryTypeString MessageDelete
    MessageNewFromSerializedJson MessageSerializeToJson MetricsDelete MetricsFormatted
    ParameterTypeString ResponseAllocatorDelete ResponseAllocatorNew ServerDelete
    ServerInferAsync ServerIsLive ServerIsReady ServerLoadModel ServerMetadata ServerMetrics
    ServerModelBatchProperties ServerModelConfig ServerModelIndex ServerModelIsReady
    ServerModelMetadata ServerModelStatistics ServerModelTransactionProperties ServerNew
    ServerOptionsDelete ServerOptionsNew ServerOptionsSetBackendConfig
    ServerOptionsSetBackendDirectory ServerOptionsSetCudaMemoryPoolByteSize
    ServerOptionsSetExitOnError ServerOptionsSetExitTimeout ServerOptionsSetGpuMetrics
    ServerOptionsSetLogError ServerOptionsSetLogInfo ServerOptionsSetLogVerbose
    ServerOptionsSetLogWarn ServerOptionsSetMetrics
    ServerOptionsSetMinSupportedComputeCapability ServerOptionsSetModelControlMode
    ServerOptionsSetModelRepositoryPath ServerOptionsSetPinnedMemoryPoolByteSize
    ServerOptionsSetServerId ServerOptionsSetStartupModel ServerOptionsSetStrictModelConfig
    ServerOptionsSetStrictReadiness ServerPollModelRepository ServerStop ServerUnloadModel
    StringToDataType` }],
  ['21.02', 0, { SERVER: 'ServerOptionsSetBufferManagerThreadCount' }],
  ['21.03', 0, { REPOAGENT: `
    ApiVersion Finalize Initialize ModelAction ModelConfig ModelFinalize ModelInitialize
    ModelParameter ModelParameterCount ModelRepositoryLocation ModelRepositoryLocationAcquire
    ModelRepositoryLocationRelease ModelRepositoryUpdate ModelSetState ModelState SetState State`, SERVER: 'ServerOptionsSetRepoAgentDirectory' }],
  ['21.04', 0, { SERVER: 'ServerUnloadModelAndDependents' }],
  ['21.06', 4, { BACKEND: `
    InputBufferForHostPolicy InputPropertiesForHostPolicy ModelInstanceHostPolicy
    ModelInstanceIsPassive ModelInstanceProfileCount ModelInstanceProfileName`, SERVER: 'InferenceRequestAppendInputDataWithHostPolicy ServerOptionsSetHostPolicy' }],
  ['21.09', 5, { BACKEND: 'ModelInstanceSecondaryDeviceCount ModelInstanceSecondaryDeviceProperties', SERVER: 'ServerOptionsAddRateLimiterResource ServerOptionsSetRateLimiterMode' }],
  ['21.10', 6, { BACKEND: 'RequestCorrelationIdString', SERVER: `
    InferenceRequestCorrelationIdString InferenceRequestSetCorrelationIdString
    ServerOptionsSetMetricsInterval ServerOptionsSetResponseCacheByteSize` }],
  ['21.11', 6, { BACKEND: 'StateBuffer StateNew StateUpdate' }],
  ['21.12', 7, { BACKEND: 'RequestOutputBufferProperties', SERVER: 'ResponseAllocatorSetQueryFunction' }],
  ['22.02', 8, { BACKEND: 'RequestFlags', SERVER: 'InferenceTraceTensorNew' }],
  ['22.03', 8, { SERVER: 'ParameterDelete ParameterNew ServerLoadModelWithParameters' }],
  ['22.04', 9, { BACKEND: 'InputBufferAttributes OutputBufferAttributes StateBufferAttributes', SERVER: `
    BufferAttributesByteSize BufferAttributesCudaIpcHandle BufferAttributesDelete
    BufferAttributesMemoryType BufferAttributesMemoryTypeId BufferAttributesNew
    BufferAttributesSetByteSize BufferAttributesSetCudaIpcHandle BufferAttributesSetMemoryType
    BufferAttributesSetMemoryTypeId GetMetricKind InferenceRequestAddRawInput
    InferenceRequestAppendInputDataWithBufferAttributes MetricDelete MetricFamilyDelete
    MetricFamilyNew MetricIncrement MetricNew MetricSet MetricValue
    ResponseAllocatorSetBufferAttributesFunction ServerRegisterModelRepository
    ServerUnregisterModelRepository` }],
  ['22.05', 9, { SERVER: 'ParameterBytesNew' }],
  ['22.06', 10, { SERVER: 'ServerOptionsSetLogFormat' }],
  ['22.07', 10, { SERVER: 'ServerOptionsSetModelLoadThreadCount' }],
  ['22.08', 10, { SERVER: 'ServerOptionsSetModelLoadDeviceLimit' }],
  ['22.09', 10, { BACKEND: 'BackendAttributeAddPreferredInstanceGroup GetBackendAttribute', SERVER: 'ServerOptionsSetCpuMetrics ServerOptionsSetLogFile' }],
  ['23.01', 11, { BACKEND: `
    ModelBatchFinalize ModelBatchIncludeRequest ModelBatchInitialize ModelBatcherFinalize
    ModelBatcherInitialize` }],
  ['23.03', 12, { BACKEND: 'RequestParameter RequestParameterCount', CACHE: `
    ApiVersion CacheEntryAddBuffer CacheEntryBufferCount CacheEntryGetBuffer CacheEntrySetBuffer
    CacheFinalize CacheInitialize CacheInsert CacheLookup Copy`, SERVER: `
    InferenceRequestSetBoolParameter InferenceRequestSetIntParameter
    InferenceRequestSetStringParameter InferenceTraceRequestId ServerOptionsSetCacheConfig
    ServerOptionsSetCacheDirectory ServerOptionsSetModelNamespacing` }],
  ['23.04', 12, { SERVER: 'ServerOptionsSetMetricsConfig' }],
  ['23.06', 13, { BACKEND: 'ModelInstanceReportMemoryUsage ModelReportMemoryUsage' }],
  ['23.07', 13, { SERVER: 'InferenceRequestPriorityUInt64 InferenceRequestSetPriorityUInt64' }],
  ['23.08', 15, { BACKEND: 'BackendAttributeSetParallelModelInstanceLoading RequestTrace', SERVER: 'InferenceTraceSpawnChildTrace' }],
  ['23.09', 16, { BACKEND: 'InferenceResponseOutput InferenceResponseOutputByName' }],
  ['23.10', 16, { BACKEND: 'RequestIsCancelled ResponseFactoryIsCancelled', SERVER: 'InferenceRequestCancel InferenceRequestIsCancelled' }],
  ['23.11', 16, { SERVER: 'ServerOptionsSetCudaVirtualAddressSize' }],
  ['23.12', 17, { BACKEND: 'InferenceRequestTimeoutMicroseconds' }],
  ['24.01', 17, { SERVER: 'ServerOptionsSetModelLoadRetryCount' }],
  ['24.02', 18, { BACKEND: 'ResponseSetDoubleParameter', SERVER: 'InferenceRequestSetDoubleParameter' }],
  ['24.03', 19, { BACKEND: `
    ModelInstanceReportResponseStatistics ModelInstanceResponseStatisticsDelete
    ModelInstanceResponseStatisticsNew ModelInstanceResponseStatisticsSetComputeOutputStart
    ModelInstanceResponseStatisticsSetError ModelInstanceResponseStatisticsSetModelInstance
    ModelInstanceResponseStatisticsSetResponseEnd
    ModelInstanceResponseStatisticsSetResponseFactory
    ModelInstanceResponseStatisticsSetResponseStart`, SERVER: 'InferenceTraceContext InferenceTraceSetContext' }],
  ['24.04', 19, { SERVER: 'ServerSetExitTimeout' }],
  ['24.05', 19, { SERVER: 'ServerOptionsSetModelConfigName' }],
  ['24.06', 19, { SERVER: 'ServerOptionsSetEnablePeerAccess' }],
  ['24.07', 19, { SERVER: 'InferenceTraceReportActivity' }],
  ['24.08', 19, { SERVER: `
    GetMetricFamilyKind MetricArgsDelete MetricArgsNew MetricArgsSetHistogram MetricNewWithArgs
    MetricObserve` }],
  ['25.12', 19, { BACKEND: 'ModelInstanceReady' }],
];

export interface ServerRelease {
  release: string;
  /** Of its backend API. */
  minor: number;
}

export const serverReleases: ServerRelease[] = history.map(([release, minor]) => ({
  release,
  minor,
}));

export const firstReleases = new Map<string, ServerRelease>(
  history.flatMap(([release, minor, names]) =>
    Object.entries(names).flatMap(([family, list]) =>
      list
        .trim()
        .split(/\s+/)
        .map((name) => [`TRITON${family}_${name}`, { release, minor }] as const),
    ),
  ),
);

export const functionNames = [...firstReleases.keys()];
