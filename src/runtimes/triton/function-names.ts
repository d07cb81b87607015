// The functions in Triton's headers, up to backend API 1.19. A newer server has more.

const byPrefix = {
  TRITONBACKEND_: `
    ApiVersion BackendArtifacts BackendAttributeAddPreferredInstanceGroup
    BackendAttributeSetParallelModelInstanceLoading BackendConfig BackendExecutionPolicy
    BackendMemoryManager BackendName BackendSetExecutionPolicy BackendSetState BackendState
    Finalize GetBackendAttribute InferenceRequestTimeoutMicroseconds InferenceResponseOutput
    InferenceResponseOutputByName Initialize InputBuffer InputBufferAttributes
    InputBufferForHostPolicy InputProperties InputPropertiesForHostPolicy MemoryManagerAllocate
    MemoryManagerFree ModelAutoCompleteConfig ModelBackend ModelBatchFinalize
    ModelBatchIncludeRequest ModelBatchInitialize ModelBatcherFinalize ModelBatcherInitialize
    ModelConfig ModelFinalize ModelInitialize ModelInstanceDeviceId ModelInstanceExecute
    ModelInstanceFinalize ModelInstanceHostPolicy ModelInstanceInitialize ModelInstanceIsPassive
    ModelInstanceKind ModelInstanceModel ModelInstanceName ModelInstanceProfileCount
    ModelInstanceProfileName ModelInstanceReady ModelInstanceReportBatchStatistics
    ModelInstanceReportMemoryUsage ModelInstanceReportNoResponseStatistics
    ModelInstanceReportResponseStatistics ModelInstanceReportStatistics
    ModelInstanceResponseStatisticsDelete ModelInstanceResponseStatisticsNew
    ModelInstanceResponseStatisticsSetComputeOutputStart ModelInstanceResponseStatisticsSetError
    ModelInstanceResponseStatisticsSetModelInstance ModelInstanceResponseStatisticsSetResponseEnd
    ModelInstanceResponseStatisticsSetResponseFactory
    ModelInstanceResponseStatisticsSetResponseStart ModelInstanceSecondaryDeviceCount
    ModelInstanceSecondaryDeviceProperties ModelInstanceSetState ModelInstanceState ModelName
    ModelReportMemoryUsage ModelRepository ModelServer ModelSetConfig ModelSetState ModelState
    ModelVersion OutputBuffer OutputBufferAttributes RequestCorrelationId
    RequestCorrelationIdString RequestFlags RequestId RequestInput RequestInputByIndex
    RequestInputCount RequestInputName RequestIsCancelled RequestOutputBufferProperties
    RequestOutputCount RequestOutputName RequestParameter RequestParameterCount RequestRelease
    RequestTrace ResponseDelete ResponseFactoryDelete ResponseFactoryIsCancelled
    ResponseFactoryNew ResponseFactorySendFlags ResponseNew ResponseNewFromFactory ResponseOutput
    ResponseSend ResponseSetBoolParameter ResponseSetDoubleParameter ResponseSetIntParameter
    ResponseSetStringParameter StateBuffer StateBufferAttributes StateNew StateUpdate`,
  TRITONCACHE_: `
    ApiVersion CacheEntryAddBuffer CacheEntryBufferCount CacheEntryGetBuffer CacheEntrySetBuffer
    CacheFinalize CacheInitialize CacheInsert CacheLookup Copy`,
  TRITONREPOAGENT_: `
    ApiVersion Finalize Initialize ModelAction ModelConfig ModelFinalize ModelInitialize
    ModelParameter ModelParameterCount ModelRepositoryLocation ModelRepositoryLocationAcquire
    ModelRepositoryLocationRelease ModelRepositoryUpdate ModelSetState ModelState SetState State`,
  TRITONSERVER_: `
    ApiVersion BufferAttributesByteSize BufferAttributesCudaIpcHandle BufferAttributesDelete
    BufferAttributesMemoryType BufferAttributesMemoryTypeId BufferAttributesNew
    BufferAttributesSetByteSize BufferAttributesSetCudaIpcHandle BufferAttributesSetMemoryType
    BufferAttributesSetMemoryTypeId DataTypeByteSize DataTypeString ErrorCode ErrorCodeString
    ErrorDelete ErrorMessage ErrorNew GetMetricFamilyKind GetMetricKind InferenceRequestAddInput
    InferenceRequestAddRawInput InferenceRequestAddRequestedOutput InferenceRequestAppendInputData
    InferenceRequestAppendInputDataWithBufferAttributes
    InferenceRequestAppendInputDataWithHostPolicy InferenceRequestCancel
    InferenceRequestCorrelationId InferenceRequestCorrelationIdString InferenceRequestDelete
    InferenceRequestFlags InferenceRequestId InferenceRequestIsCancelled InferenceRequestNew
    InferenceRequestPriority InferenceRequestPriorityUInt64 InferenceRequestRemoveAllInputData
    InferenceRequestRemoveAllInputs InferenceRequestRemoveAllRequestedOutputs
    InferenceRequestRemoveInput InferenceRequestRemoveRequestedOutput
    InferenceRequestSetBoolParameter InferenceRequestSetCorrelationId
    InferenceRequestSetCorrelationIdString InferenceRequestSetDoubleParameter
    InferenceRequestSetFlags InferenceRequestSetId InferenceRequestSetIntParameter
    InferenceRequestSetPriority InferenceRequestSetPriorityUInt64
    InferenceRequestSetReleaseCallback InferenceRequestSetResponseCallback
    InferenceRequestSetStringParameter InferenceRequestSetTimeoutMicroseconds
    InferenceRequestTimeoutMicroseconds InferenceResponseDelete InferenceResponseError
    InferenceResponseId InferenceResponseModel InferenceResponseOutput
    InferenceResponseOutputClassificationLabel InferenceResponseOutputCount
    InferenceResponseParameter InferenceResponseParameterCount InferenceTraceActivityString
    InferenceTraceContext InferenceTraceDelete InferenceTraceId InferenceTraceLevelString
    InferenceTraceModelName InferenceTraceModelVersion InferenceTraceNew InferenceTraceParentId
    InferenceTraceReportActivity InferenceTraceRequestId InferenceTraceSetContext
    InferenceTraceSpawnChildTrace InferenceTraceTensorNew InstanceGroupKindString LogIsEnabled
    LogMessage MemoryTypeString MessageDelete MessageNewFromSerializedJson MessageSerializeToJson
    MetricArgsDelete MetricArgsNew MetricArgsSetHistogram MetricDelete MetricFamilyDelete
    MetricFamilyNew MetricIncrement MetricNew MetricNewWithArgs MetricObserve MetricSet
    MetricValue MetricsDelete MetricsFormatted ParameterBytesNew ParameterDelete ParameterNew
    ParameterTypeString ResponseAllocatorDelete ResponseAllocatorNew
    ResponseAllocatorSetBufferAttributesFunction ResponseAllocatorSetQueryFunction ServerDelete
    ServerInferAsync ServerIsLive ServerIsReady ServerLoadModel ServerLoadModelWithParameters
    ServerMetadata ServerMetrics ServerModelBatchProperties ServerModelConfig ServerModelIndex
    ServerModelIsReady ServerModelMetadata ServerModelStatistics ServerModelTransactionProperties
    ServerNew ServerOptionsAddRateLimiterResource ServerOptionsDelete ServerOptionsNew
    ServerOptionsSetBackendConfig ServerOptionsSetBackendDirectory
    ServerOptionsSetBufferManagerThreadCount ServerOptionsSetCacheConfig
    ServerOptionsSetCacheDirectory ServerOptionsSetCpuMetrics
    ServerOptionsSetCudaMemoryPoolByteSize ServerOptionsSetCudaVirtualAddressSize
    ServerOptionsSetEnablePeerAccess ServerOptionsSetExitOnError ServerOptionsSetExitTimeout
    ServerOptionsSetGpuMetrics ServerOptionsSetHostPolicy ServerOptionsSetLogError
    ServerOptionsSetLogFile ServerOptionsSetLogFormat ServerOptionsSetLogInfo
    ServerOptionsSetLogVerbose ServerOptionsSetLogWarn ServerOptionsSetMetrics
    ServerOptionsSetMetricsConfig ServerOptionsSetMetricsInterval
    ServerOptionsSetMinSupportedComputeCapability ServerOptionsSetModelConfigName
    ServerOptionsSetModelControlMode ServerOptionsSetModelLoadDeviceLimit
    ServerOptionsSetModelLoadRetryCount ServerOptionsSetModelLoadThreadCount
    ServerOptionsSetModelNamespacing ServerOptionsSetModelRepositoryPath
    ServerOptionsSetPinnedMemoryPoolByteSize ServerOptionsSetRateLimiterMode
    ServerOptionsSetRepoAgentDirectory ServerOptionsSetResponseCacheByteSize
    ServerOptionsSetServerId ServerOptionsSetStartupModel ServerOptionsSetStrictModelConfig
    ServerOptionsSetStrictReadiness ServerPollModelRepository ServerRegisterModelRepository
    ServerSetExitTimeout ServerStop ServerUnloadModel ServerUnloadModelAndDependents
    ServerUnregisterModelRepository StringToDataType`,
};

export const functionNames = Object.entries(byPrefix).flatMap(([prefix, names]) =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => prefix + name),
);
