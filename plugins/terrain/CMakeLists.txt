set(sources
  colorize.cpp gaps.cpp ground.cpp height.cpp hillshade.cpp placement.cpp plane_tree.cpp
  rasterize.cpp smrf.cpp statistics.cpp)

# One unit for nvcc too, since most of its time goes to CUB's headers.
list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n"
  OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT terrain.cu CONTENT "${includes}")

onepath_add_plugin(terrain
  CPU_SOURCES ${sources}
  CUDA_SOURCES "${CMAKE_CURRENT_BINARY_DIR}/terrain.cu")
onepath_unify_sources(terrain_cpu)
# Neither changes a result. They let square roots and choices compile without branches.
target_compile_options(terrain_cpu PRIVATE -fno-math-errno -fno-trapping-math)

foreach(target IN ITEMS terrain_cpu terrain_cuda)
  if(TARGET ${target})
    target_include_directories(${target} PRIVATE ../codecs)
  endif()
endforeach()
