onepath_add_plugin(points
  SOURCES
    outliers/outliers.cpp
  CPU_SOURCES
    features/features.cpp
    render/render.cpp
    render/top_view.cpp
    sample/sample.cpp
    search/reach.cpp
  CUDA_SOURCES
    features/kernel_cuda.cu
    features/resident_kernel.cu)

onepath_unify_sources(points_cpu)
onepath_add_vector_kernels(points_cpu features/kernel_cpu.cpp)
target_include_directories(points_cpu PRIVATE .)
target_link_libraries(points_cpu PRIVATE onepath_png)
# Neither changes a result. They let loops with square roots and choices vectorize.
target_compile_options(points_cpu PRIVATE -fno-math-errno -fno-trapping-math)

if(TARGET points_cuda)
  target_include_directories(points_cuda PRIVATE .)
endif()
