include(Numerics)

# The operators are plain C++. Both halves link them, each with its own libraries.
add_library(array_operators OBJECT
  operators/along_axis.cpp
  operators/array.cpp
  operators/cast.cpp
  operators/columns.cpp
  operators/concat.cpp
  operators/decomposition.cpp
  operators/factorizations.cpp
  operators/fft.cpp
  operators/images.cpp
  operators/lstsq.cpp
  operators/matmul.cpp
  operators/norm.cpp
  operators/operand.cpp
  operators/random.cpp
  operators/reduce.cpp
  operators/select.cpp
  operators/shapes.cpp
  operators/slice.cpp
  operators/solve.cpp
  operators/solve_by_factors.cpp
  operators/solve_by_gradients.cpp
  operators/stacks.cpp)
target_include_directories(array_operators PUBLIC .)
target_link_libraries(array_operators PUBLIC onepath_numeric)
target_compile_definitions(array_operators PRIVATE
  ONEPATH_PLUGIN_NAME="array" "ONEPATH_PLUGIN_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(array_operators PRIVATE -O1)
onepath_unify_sources(array_operators)

set(kernels
  kernels/cumsum.cpp
  kernels/elements.cpp
  kernels/gradients.cpp
  kernels/matrices.cpp
  kernels/random.cpp
  kernels/reductions.cpp
  kernels/sorting.cpp
  kernels/sparse.cpp)

# Only the headers of CUDA's libraries are needed here. Without them, arrays stay on the CPU.
set(kernels_for CPU_SOURCES)
if(ONEPATH_CUDA)
  set(cuda_sources
    cuda/product.cpp cuda/solver.cpp cuda/sparse_product.cpp cuda/toolkit.cpp cuda/transform.cpp
    cuda/copy.cu cuda/preparations.cu cuda/substitution.cu)
  set(kernels_for SOURCES)
  foreach(header cublas_v2.h cufft.h curand_philox4x32_x.h cusolverDn.h cusparse.h)
    find_path(${header}_folder ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS} NO_CACHE)
    if(NOT ${header}_folder)
      message(WARNING "The CUDA toolkit lacks ${header}: array operators will run on the CPU only")
      set(cuda_sources)
      set(kernels_for CPU_SOURCES)
    endif()
  endforeach()
endif()

onepath_add_plugin(array
  ${kernels_for} ${kernels}
  CPU_SOURCES
    cpu/dense.cpp cpu/factors.cpp cpu/openblas.cpp cpu/sparse_product.cpp cpu/transform.cpp
  CUDA_SOURCES ${cuda_sources})

onepath_add_openblas(array_openblas cpu/single_thread.c
  cblas_*gemm cblas_*gemv cblas_*trsm
  LAPACKE_*gesdd LAPACKE_*getrf_work LAPACKE_*laswp_work LAPACKE_*potrf_work
  LAPACKE_ssyevd LAPACKE_dsyevd LAPACKE_cheevd LAPACKE_zheevd)

add_dependencies(array_cpu array_openblas)
target_link_libraries(array_cpu PRIVATE array_operators Eigen3::Eigen)
target_include_directories(array_cpu SYSTEM PRIVATE "${POCKETFFT_FOLDER}")
target_compile_definitions(array_cpu PRIVATE POCKETFFT_CACHE_SIZE=16 EIGEN_MPL2_ONLY)
target_compile_options(array_cpu PRIVATE -fno-math-errno -fno-trapping-math)
onepath_unify_sources(array_cpu)

if(TARGET array_cuda)
  target_link_libraries(array_cuda PRIVATE array_operators CUDA::toolkit)
  onepath_unify_sources(array_cuda)
endif()
