cmake_minimum_required(VERSION 3.25)
project(onepath VERSION 0.1.0 LANGUAGES C CXX)

option(ONEPATH_CUDA "Build the CUDA backend and kernels, where there is a CUDA compiler" ON)
option(ONEPATH_TESTS "Build the tests" ON)
option(ONEPATH_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Bundle)
include(Dependencies)
include(Simd)
include(OnepathModules)

add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(plugins/codecs)
add_subdirectory(plugins/points)
add_subdirectory(tools/ablation)
add_subdirectory(tools/dashboard)
add_subdirectory(tools/cli)

if(ONEPATH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

onepath_add_bundle_target()
