// The CUDA toolkit's numerical libraries, each opened on first use, and their statuses.
#pragma once

#include <cublas_v2.h>

#include <onepath/sdk/cuda_status.hpp>

#include "libraries.hpp"
#include "numeric/late_library.hpp"

namespace onepath::array {

const numeric::LateLibrary& opened(Library library);

// Throws unless `status` is 0, which is success in all of them.
void check_status(Library library, const char* function, int status);

// Calls a function of that library, and checks its status.
#define ONEPATH_CALL(library, name, ...)                               \
  ::onepath::array::check_status(library, #name, [&] {                 \
    static auto* const function = ONEPATH_LATE(opened(library), name); \
    return static_cast<int>(function(__VA_ARGS__));                    \
  }())

// Owns a handle or a descriptor.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

cudaDataType data_type(onepath_dtype dtype);

// 1 or 0 as any working type.
const void* constant(bool value, onepath_dtype dtype);

cublasHandle_t cublas_of(const Run& run);

// pointers[i] = the address of the stack's matrix i.
void** matrix_pointers(const Run& run, const View& stack);

// Replaces each of a few rows b by the x of A x = b. `factors` and `pivots` are LAPACK's of A^T.
void substitute(const Run& run, const View& factors, const std::int64_t* pivots, const View& rows);

// Gives the planes of a half spectrum that mirror themselves the symmetry of a real array's. NumPy
// ignores the rest of them, and cuFFT's result would be undefined. `length` is the real last axis.
void symmetrize(const Run& run, const View& spectrum, std::size_t axes, std::int64_t length);

}  // namespace onepath::array
