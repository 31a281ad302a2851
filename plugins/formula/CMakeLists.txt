# Formulas, from their text to their results on the CPU.
_onepath_find_library(sleef sleef.h REQUIRED)

add_library(onepath_formula STATIC
  builder.cpp
  complex.cpp
  functions.cpp
  interpreter.cpp
  interval.cpp
  program.cpp
  syntax.cpp
  term.cpp
  tokens.cpp
  translation.cpp)
target_link_libraries(onepath_formula
  PUBLIC onepath_numeric PRIVATE onepath_limits found::sleef)
# The last two change no result. They let loops with square roots and choices vectorize.
target_compile_options(onepath_formula PRIVATE
  -O2 -ffp-contract=off -fno-math-errno -fno-trapping-math)
onepath_unify_sources(onepath_formula)
onepath_add_vector_kernels(onepath_formula simd/loops.cpp)

if(NOT ONEPATH_CUDA)
  return()
endif()

# Generated kernels include these, so their text goes into the library.
foreach(name numeric/numbers.hpp formula/arithmetic.hpp formula/jit/exact_cases.cuh
    formula/jit/packs.cuh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "../${name}")
  file(READ "../${name}" text)
  string(APPEND headers "{\"${name}\", R\"text(${text})text\"},\n")
endforeach()
file(CONFIGURE OUTPUT kernel_headers.inc @ONLY CONTENT "@headers@")

# Compiles, caches and loads CUDA at run time, and runs formulas that way. It needs no nvcc.
add_library(onepath_jit STATIC
  jit/compiler.cpp
  jit/disk_cache.cpp
  jit/generator.cpp
  jit/launch.cpp
  jit/library.cpp)
target_include_directories(onepath_jit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(onepath_jit PUBLIC onepath_formula CUDA::cudart_static)
target_compile_options(onepath_jit PRIVATE -O1)
onepath_unify_sources(onepath_jit)
