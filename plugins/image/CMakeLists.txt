# The operators are plain C++ that makes tasks. Both halves link them, each with its own kernels.
add_library(image_operators OBJECT
  operators/blend.cpp
  operators/blurs.cpp
  operators/colormap.cpp
  operators/conversions.cpp
  operators/geometry.cpp
  operators/histograms.cpp
  operators/image.cpp
  operators/levels.cpp
  operators/moves.cpp
  operators/parameters.cpp
  operators/pixelate.cpp
  operators/resize.cpp
  operators/stencils.cpp
  operators/warps.cpp)
target_include_directories(image_operators PUBLIC .)
target_link_libraries(image_operators PUBLIC onepath::sdk)
target_compile_definitions(image_operators PRIVATE
  ONEPATH_PLUGIN_NAME="image" "ONEPATH_PLUGIN_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(image_operators PRIVATE -ffp-contract=off -O2)
onepath_unify_sources(image_operators)

onepath_add_plugin(image
  CPU_SOURCES cpu/statistics.cpp sample.cpp
  CUDA_SOURCES cuda/rules.cu cuda/separable.cu cuda/warp.cu)

onepath_unify_sources(image_cpu)
onepath_add_vector_kernels(image_cpu cpu/kernels.cpp)
target_link_libraries(image_cpu PRIVATE image_operators)
# Neither changes a result. They let loops with square roots and choices vectorize.
target_compile_options(image_cpu PRIVATE -fno-math-errno -fno-trapping-math)

if(TARGET image_cuda)
  target_link_libraries(image_cuda PRIVATE image_operators)
endif()
