/* The part of ONNX Runtime's binary interface that the examples use, so that they build with no
 * runtime installed. A real project includes onnxruntime_c_api.h instead. */
#ifndef OPVET_ORT_ABI_H
#define OPVET_ORT_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ORT_API_VERSION 16

typedef struct OrtApi OrtApi;
typedef struct OrtCustomOp OrtCustomOp;
typedef struct OrtCustomOpDomain OrtCustomOpDomain;
typedef struct OrtEnv OrtEnv;
typedef struct OrtEpApi OrtEpApi;
typedef struct OrtEpDevice OrtEpDevice;
typedef struct OrtHardwareDevice OrtHardwareDevice;
typedef struct OrtKernelContext OrtKernelContext;
typedef struct OrtKernelInfo OrtKernelInfo;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus; /* NULL means success */
typedef struct OrtTensorTypeAndShapeInfo OrtTensorShape;
typedef struct OrtValue OrtValue;

enum { ORT_LOGGING_LEVEL_WARNING = 2, ORT_LOGGING_LEVEL_ERROR = 3 };
enum { ORT_FAIL = 1 };
enum { ELEMENT_ANY = 0, ELEMENT_FLOAT = 1, ELEMENT_INT32 = 6, ELEMENT_INT64 = 7 };
enum { ARGUMENT_REQUIRED, ARGUMENT_OPTIONAL, ARGUMENT_VARIADIC };

/* A table of function pointers. Each gap stands for slots that the examples do not call. */
struct OrtApi {
  OrtStatus *(*CreateStatus)(int code, const char *text);
  void *slot_1;
  const char *(*GetErrorMessage)(const OrtStatus *);
  OrtStatus *(*CreateEnv)(int log_level, const char *log_id, OrtEnv **);
  void *slots_4_to_6[3];
  OrtStatus *(*CreateSession)(const OrtEnv *, const char *model, const OrtSessionOptions *,
                              OrtSession **);
  void *slots_8_to_9[2];
  OrtStatus *(*CreateSessionOptions)(OrtSessionOptions **);
  void *slots_11_to_25[15];
  OrtStatus *(*CreateCustomOpDomain)(const char *name, OrtCustomOpDomain **);
  OrtStatus *(*CustomOpDomain_Add)(OrtCustomOpDomain *, const OrtCustomOp *);
  OrtStatus *(*AddCustomOpDomain)(OrtSessionOptions *, OrtCustomOpDomain *);
  OrtStatus *(*RegisterCustomOpsLibrary)(OrtSessionOptions *, const char *path, void **handle);
  void *slots_30_to_50[21];
  OrtStatus *(*GetTensorMutableData)(OrtValue *, void **data);
  void *slots_52_to_60[9];
  OrtStatus *(*GetDimensionsCount)(const OrtTensorShape *, size_t *rank);
  OrtStatus *(*GetDimensions)(const OrtTensorShape *, int64_t *sizes, size_t rank);
  void *slot_63;
  OrtStatus *(*GetTensorShapeElementCount)(const OrtTensorShape *, size_t *count);
  OrtStatus *(*GetTensorTypeAndShape)(const OrtValue *, OrtTensorShape **);
  void *slots_66_to_77[12];
  OrtStatus *(*GetAllocatorWithDefaultOptions)(void **allocator);
  void *slots_79_to_84[6];
  OrtStatus *(*KernelInfoGetAttribute_float)(const OrtKernelInfo *, const char *name, float *);
  void *slots_86_to_87[2];
  OrtStatus *(*KernelContext_GetInputCount)(const OrtKernelContext *, size_t *count);
  void *slot_89;
  OrtStatus *(*KernelContext_GetInput)(const OrtKernelContext *, size_t index, const OrtValue **);
  OrtStatus *(*KernelContext_GetOutput)(OrtKernelContext *, size_t index, const int64_t *sizes,
                                        size_t rank, OrtValue **);
  void (*ReleaseEnv)(OrtEnv *);
  void (*ReleaseStatus)(OrtStatus *);
  void *slot_94;
  void (*ReleaseSession)(OrtSession *);
  void *slots_96_to_98[3];
  void (*ReleaseTensorTypeAndShapeInfo)(OrtTensorShape *);
  void (*ReleaseSessionOptions)(OrtSessionOptions *);
  void (*ReleaseCustomOpDomain)(OrtCustomOpDomain *);
  void *slots_102_to_227[126];
  OrtStatus *(*RegisterCustomOpsLibrary_V2)(OrtSessionOptions *, const char *path);
  void *slots_229_to_300[72];
  /* From here on, 1.23 and later. */
  OrtStatus *(*RegisterExecutionProviderLibrary)(OrtEnv *, const char *name, const char *path);
  OrtStatus *(*UnregisterExecutionProviderLibrary)(OrtEnv *, const char *name);
  OrtStatus *(*GetEpDevices)(const OrtEnv *, const OrtEpDevice *const **devices, size_t *count);
  OrtStatus *(*SessionOptionsAppendExecutionProvider_V2)(OrtSessionOptions *, OrtEnv *,
                                                         const OrtEpDevice *const *, size_t count,
                                                         void *keys, void *values, size_t pairs);
  void *slots_305_to_306[2];
  int (*HardwareDevice_Type)(const OrtHardwareDevice *);
  void *slots_308_to_316[9];
  const OrtEpApi *(*GetEpApi)(void);
};

typedef struct {
  const OrtApi *(*GetApi)(uint32_t version);
  const char *(*GetVersionString)(void);
} OrtApiBase;

const OrtApiBase *OrtGetApiBase(void);

/* The runtime reads only the fields that existed at `version`. */
struct OrtCustomOp {
  uint32_t version;
  void *(*CreateKernel)(const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *);
  const char *(*GetName)(const OrtCustomOp *);
  const char *(*GetExecutionProviderType)(const OrtCustomOp *);
  int (*GetInputType)(const OrtCustomOp *, size_t index);
  size_t (*GetInputTypeCount)(const OrtCustomOp *);
  int (*GetOutputType)(const OrtCustomOp *, size_t index);
  size_t (*GetOutputTypeCount)(const OrtCustomOp *);
  void (*KernelCompute)(void *kernel, OrtKernelContext *);
  void (*KernelDestroy)(void *kernel);
  int (*GetInputCharacteristic)(const OrtCustomOp *, size_t index);
  int (*GetOutputCharacteristic)(const OrtCustomOp *, size_t index);
  int (*GetInputMemoryType)(const OrtCustomOp *, size_t index);
  int (*GetVariadicInputMinArity)(const OrtCustomOp *);
  int (*GetVariadicInputHomogeneity)(const OrtCustomOp *);
  int (*GetVariadicOutputMinArity)(const OrtCustomOp *);
  int (*GetVariadicOutputHomogeneity)(const OrtCustomOp *);
  OrtStatus *(*CreateKernelV2)(const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *,
                               void **kernel);
  OrtStatus *(*KernelComputeV2)(void *kernel, OrtKernelContext *);
  OrtStatus *(*InferOutputShapeFn)(const OrtCustomOp *, void *context); /* from version 17 */
  int (*GetStartVersion)(const OrtCustomOp *);
  int (*GetEndVersion)(const OrtCustomOp *);
};

#ifdef __cplusplus
}
#endif

#endif
