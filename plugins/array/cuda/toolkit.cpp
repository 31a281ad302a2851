#include "cuda/toolkit.hpp"

#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <array>

namespace onepath::array {
namespace {

struct Known {
  const char* title;
  const char* stem;
  int version;
  int out_of_memory;
};

// In the order of Library.
constexpr std::array<Known, 4> known{{
    {"cuBLAS", "cublas", CUBLAS_VER_MAJOR, CUBLAS_STATUS_ALLOC_FAILED},
    {"cuSOLVER", "cusolver", CUSOLVER_VER_MAJOR, CUSOLVER_STATUS_ALLOC_FAILED},
    {"cuSPARSE", "cusparse", CUSPARSE_VER_MAJOR, CUSPARSE_STATUS_ALLOC_FAILED},
    {"cuFFT", "cufft", CUFFT_VER_MAJOR, CUFFT_ALLOC_FAILED},
}};

template <Library library>
const numeric::LateLibrary& opened_once() {
  const Known& it = known[static_cast<std::size_t>(library)];
  static const auto late = numeric::LateLibrary::of_cuda(
      it.title, std::string("lib") + it.stem + ".so." + std::to_string(it.version));
  return late;
}

}  // namespace

const numeric::LateLibrary& opened(Library library) {
  switch (library) {
    case Library::blas: return opened_once<Library::blas>();
    case Library::solver: return opened_once<Library::solver>();
    case Library::sparse: return opened_once<Library::sparse>();
    default: return opened_once<Library::fft>();
  }
}

void load(Library library) { opened(library); }

// Only CUDA's own status can tell a fault of the device, which retires it, from a case that the
// library does not take, which the CPU can.
void check_status(Library library, const char* function, int status) {
  if (status == 0) return;
  const Known& it = known[static_cast<std::size_t>(library)];
  static_cast<void>(cudaGetLastError());  // or a later launch would be blamed for it
  check_cuda(cudaStreamSynchronize(cudaStreamPerThread), function);  // a fault spoils all streams
  if (status == it.out_of_memory) {
    throw Error(std::string(it.title) + " is out of memory", ONEPATH_OUT_OF_MEMORY);
  }
  throw Error(std::string(it.title) + " failed in " + function + " with the status " +
                  std::to_string(status),
              ONEPATH_UNAVAILABLE);
}

cudaDataType data_type(onepath_dtype dtype) {
  switch (dtype) {
    case ONEPATH_FLOAT32: return CUDA_R_32F;
    case ONEPATH_FLOAT64: return CUDA_R_64F;
    case ONEPATH_COMPLEX64: return CUDA_C_32F;
    default: return CUDA_C_64F;
  }
}

const void* constant(bool value, onepath_dtype dtype) {
  alignas(16) static constexpr std::array<float, 4> singles{1, 0, 0, 0};
  alignas(16) static constexpr std::array<double, 4> doubles{1, 0, 0, 0};
  const std::size_t place = value ? 0 : 2;
  if (numeric::part_of(dtype) == ONEPATH_FLOAT32) return &singles[place];
  return &doubles[place];
}

}  // namespace onepath::array
