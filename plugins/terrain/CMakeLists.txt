onepath_add_plugin(terrain
  SOURCES
    colorize.cpp gaps.cpp ground.cpp height.cpp hillshade.cpp placement.cpp plane_tree.cpp
    rasterize.cpp smrf.cpp statistics.cpp)
onepath_unify_sources(terrain_cpu)
# Neither changes a result. They let square roots and choices compile without branches.
target_compile_options(terrain_cpu PRIVATE -fno-math-errno -fno-trapping-math)

foreach(target IN ITEMS terrain_cpu terrain_cuda)
  if(TARGET ${target})
    target_include_directories(${target} PRIVATE ../codecs)
  endif()
endforeach()
