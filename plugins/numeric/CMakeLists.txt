# Element types and strided arrays, for the plugins that work on arrays.
add_library(onepath_numeric STATIC conversion.cpp dtypes.cpp host_copy.cpp
  late_library.cpp view.cpp)
target_include_directories(onepath_numeric PUBLIC ..)
target_link_libraries(onepath_numeric PUBLIC onepath::sdk fmt::fmt ${CMAKE_DL_LIBS})
target_compile_options(onepath_numeric PRIVATE -ffp-contract=off -fno-trapping-math)
onepath_unify_sources(onepath_numeric)
