# The operators are plain C++. Both halves link them, each with its own build of the kernels.
add_library(selection_operators OBJECT
  operators/attributes.cpp
  operators/cloud.cpp
  operators/crop.cpp
  operators/crs.cpp
  operators/decimate.cpp
  operators/grids.cpp
  operators/memory.cpp
  operators/merge.cpp
  operators/polygons.cpp
  operators/select.cpp
  operators/split.cpp
  operators/stats.cpp
  operators/transform.cpp
  operators/voxel.cpp
  operators/wkt.cpp)
target_include_directories(selection_operators PUBLIC .)
target_link_libraries(selection_operators
  PUBLIC onepath::sdk PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(selection_operators PRIVATE
  ONEPATH_PLUGIN_NAME="selection" "ONEPATH_PLUGIN_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(selection_operators PRIVATE -ffp-contract=off -O1)
onepath_unify_sources(selection_operators)

set(kernels
  kernels/affine.cpp
  kernels/bounds.cpp
  kernels/columns.cpp
  kernels/coordinates.cpp
  kernels/regions.cpp
  kernels/rows.cpp
  kernels/sorter.cpp
  kernels/summaries.cpp
  kernels/voxels.cpp)

onepath_add_plugin(selection
  SOURCES ${kernels} CPU_SOURCES patches/patches.cpp patches/plane_index.cpp patches/sampling.cpp)

target_link_libraries(selection_cpu PRIVATE selection_operators onepath_npy onepath_npz)
onepath_unify_sources(selection_cpu)

if(TARGET selection_cuda)
  target_link_libraries(selection_cuda PRIVATE selection_operators)
endif()
