# Compilers and the flags that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(CudaLanguage)
if(ONEPATH_CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()

# By relative paths, a build in another folder or of another checkout finds the same objects.
find_program(CCACHE_PROGRAM ccache)
foreach(language C CXX CUDA)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
  if(CCACHE_PROGRAM AND NOT DEFINED CMAKE_${language}_COMPILER_LAUNCHER)
    set(CMAKE_${language}_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE_PROGRAM}")
  endif()
endforeach()
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The C tables grow at the end, so leaving their later fields zero is the intended use.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ONEPATH_WERROR})

# Those two checks compare types by address, and each library has its own hidden copies.
if(ONEPATH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=function,vptr -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -gline-tables-only -fno-omit-frame-pointer)
  add_compile_options(-Wno-deprecated-declarations) # Clang finds them inside GCC's library
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
if(ONEPATH_SANITIZE STREQUAL QUICK)
  add_compile_options("-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/unchecked_headers.txt")
  string(APPEND CMAKE_CXX_COMPILE_OBJECT " -O0") # last, so that it overrules each target's own level
  set(ONEPATH_KERNEL_OPTIONS -Xclang -O1) # for the few files that are 100 times slower without
endif()
