#include "formula/jit/library.hpp"

#include <fmt/format.h>
#include <onepath/sdk/cuda_status.hpp>

#include <chrono>
#include <map>
#include <mutex>

namespace onepath::jit {
namespace {

// Only those who want the same library wait while it is made.
template <class Make>
const Library& remembered(const std::string& key, Make make) {
  struct Entry {
    std::mutex making;
    std::optional<Library> library;
  };
  static std::mutex mutex;
  static std::map<std::string, Entry> entries;
  std::unique_lock lock(mutex);
  Entry& entry = entries[key];
  lock.unlock();
  const std::lock_guard making(entry.making);
  if (!entry.library) make(entry.library);
  return *entry.library;
}

int architecture_of(int device) {
  int major = 0;
  int minor = 0;
  check_cuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device),
             "tell the device's architecture");
  check_cuda(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device),
             "tell the device's architecture");
  return 10 * major + minor;
}

}  // namespace

const Library& Library::of_source(const Run& run, const Unit& unit) {
  using Clock = std::chrono::steady_clock;
  const int architecture = architecture_of(run.handle()->device);
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}", architecture, unit.file, fmt::join(unit.options, "\t"),
                  fmt::join(unit.kernels, "\t"), unit.source);
  return remembered(key, [&](std::optional<Library>& library) {
    const Clock::time_point start = Clock::now();
    library.emplace(compile(unit, architecture));
    const std::chrono::duration<double, std::milli> time = Clock::now() - start;
    run.set_result("code", std::string(library->binary_.is_from_cache ? "cached" : "compiled"));
    run.set_result("code_ms", time.count());
  });
}

const Library& Library::of_image(const std::string& image) {
  return remembered(image,
                    [&](std::optional<Library>& library) { library.emplace(Binary{image}); });
}

Library::Library(Binary binary) : binary_(std::move(binary)) {
  check_request(cudaLibraryLoadData(&handle_, binary_.image.c_str(), nullptr, nullptr, 0, nullptr,
                                    nullptr, 0),
                "load the code");
  std::unique_ptr<CUlib_st, cudaError_t (*)(cudaLibrary_t)> if_refused(handle_, cudaLibraryUnload);
  // The driver would put off the rest of the work, and its errors, until a launch.
  unsigned count = 0;
  check_request(cudaLibraryGetKernelCount(&count, handle_), "load the code");
  if (count == 0) throw Error("the code is damaged, or has no kernel for this GPU");
  cudaKernel_t first = nullptr;
  check_request(cudaLibraryEnumerateKernels(&first, 1, handle_), "load the code");
  cudaFuncAttributes attributes{};
  check_request(cudaFuncGetAttributes(&attributes, first), "load the code");
  handle_ = if_refused.release();
}

const void* Library::kernel(const std::string& symbol) const {
  cudaKernel_t kernel = nullptr;
  const cudaError_t status = cudaLibraryGetKernel(&kernel, handle_, symbol.c_str());
  if (status == cudaErrorSymbolNotFound) {
    static_cast<void>(cudaGetLastError());
    throw Error(fmt::format(R"(the code has no kernel '{}'; was it declared extern "C"?)", symbol));
  }
  check_request(status, "find the kernel");
  return kernel;
}

void check_request(cudaError_t status, const char* action) {
  switch (status) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidConfiguration:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorInvalidClusterSize:
    case cudaErrorInvalidKernelImage:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidPtx:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorInvalidSource:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
    case cudaErrorSharedObjectInitFailed:
    case cudaErrorSymbolNotFound:
    case cudaErrorSharedObjectSymbolNotFound:
      static_cast<void>(cudaGetLastError());
      throw Error(fmt::format("CUDA refused to {}: {}", action, cudaGetErrorString(status)));
    default: check_cuda(status, action);
  }
}

}  // namespace onepath::jit
