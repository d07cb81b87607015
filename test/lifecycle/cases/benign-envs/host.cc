// Nothing is wrong here, and nothing may be reported: several Ort::Env objects, one of them static, all released.
#include "onnxruntime_cxx_api.h"
#include "model.h"
static Ort::Env global{ORT_LOGGING_LEVEL_ERROR, "global"};
int main() {
  Ort::Env first{ORT_LOGGING_LEVEL_ERROR, "first"};
  { Ort::Env second{ORT_LOGGING_LEVEL_ERROR, "second"}; }
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(2);
  options.RegisterCustomOpsLibrary("./plugin.so");
  Ort::Session session{first, MODEL, sizeof MODEL, options};
}
