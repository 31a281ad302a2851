# The LAZ coder is held to laz-perf, byte for byte.
find_package(LAZPERF 3.4 QUIET CONFIG)
if(LAZPERF_FOUND)
  get_target_property(file LAZPERF::lazperf LOCATION)
  _onepath_copy_library("${file}")
else()
  # SOURCE_SUBDIR names a folder with no CMakeLists.txt: laz-perf's own would add its tests and tools.
  FetchContent_Declare(lazperf SOURCE_SUBDIR none
    GIT_REPOSITORY https://github.com/hobuinc/laz-perf.git GIT_TAG 3.4.0 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(lazperf)
  file(GLOB lazperf_sources
    "${lazperf_SOURCE_DIR}/cpp/lazperf/*.cpp" "${lazperf_SOURCE_DIR}/cpp/lazperf/detail/*.cpp")
  add_library(lazperf STATIC ${lazperf_sources})
  target_include_directories(lazperf SYSTEM PUBLIC "${lazperf_SOURCE_DIR}/cpp")
  target_compile_options(lazperf PRIVATE -w)
  add_library(LAZPERF::lazperf ALIAS lazperf)
endif()

onepath_add_suite(las DATA
  SOURCES
    crs_test.cpp
    damaged_test.cpp
    extra_bytes_test.cpp
    fields_test.cpp
    las_fixture.cpp
    las_image.cpp
    laz_test.cpp
    public_files_test.cpp
    writer_test.cpp
  LIBRARIES onepath_las LAZPERF::lazperf Threads::Threads)
