# Third-party libraries. Most come from the system. Highway and cpp-httplib come from the
# conda-forge packages that tools/setup puts in .deps/native, or else from their pinned sources. The
# image codecs come from there too, or else from the system.

list(APPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps/native")

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

function(_onepath_copy_library file)
  string(REGEX REPLACE "\\.so[.0-9]*$" ".so*" pattern "${file}")
  file(GLOB names "${pattern}")
  file(COPY ${names} DESTINATION "${PROJECT_BINARY_DIR}/${ONEPATH_VENDOR_FOLDER}" PATTERN "*.a" EXCLUDE)
endfunction()

# _onepath_find_library(NAME HEADER [REQUIRED] [HINTS prefix...]) makes the target found::NAME, if
# there is such a library. Nothing is cached, so one that tools/setup adds later is picked up.
function(_onepath_find_library name header)
  find_path(${name}_folder "${header}" PATH_SUFFIXES include NO_CACHE ${ARGN})
  find_library(${name}_file ${name} PATH_SUFFIXES lib lib64 NO_CACHE ${ARGN})
  if(${name}_folder AND ${name}_file)
    add_library(found::${name} SHARED IMPORTED)
    set_target_properties(found::${name} PROPERTIES
      IMPORTED_LOCATION "${${name}_file}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_folder}")
    _onepath_copy_library("${${name}_file}")
  endif()
endfunction()

_onepath_find_library(isal isa-l/igzip_lib.h REQUIRED)
_onepath_find_library(jpeg jpeglib.h REQUIRED)
_onepath_find_library(webp webp/decode.h REQUIRED)
_onepath_find_library(webpdemux webp/demux.h REQUIRED)
_onepath_find_library(webpmux webp/mux.h REQUIRED)
_onepath_find_library(tiff tiffio.h)
# What conda-forge's builds of those need in turn.
foreach(name deflate Lerc lzma sharpyuv zstd)
  _onepath_copy_library("${PROJECT_SOURCE_DIR}/.deps/native/lib/lib${name}.so")
endforeach()

if(ONEPATH_CUDA)
  file(GLOB conda_nvjpeg "${PROJECT_SOURCE_DIR}/.deps/nvjpeg/targets/*")
  _onepath_find_library(nvjpeg nvjpeg.h HINTS "${CUDAToolkit_LIBRARY_DIR}/.." ${conda_nvjpeg})
endif()

include(FetchContent)

find_package(hwy 1.4 QUIET CONFIG)
if(NOT hwy_FOUND)
  foreach(part CONTRIB EXAMPLES TESTS)
    set(HWY_ENABLE_${part} OFF CACHE BOOL "")
  endforeach()
  FetchContent_Declare(hwy SYSTEM
    GIT_REPOSITORY https://github.com/google/highway.git GIT_TAG 1.4.0 GIT_SHALLOW ON)
  block(SCOPE_FOR VARIABLES PROPAGATE hwy_SOURCE_DIR)
    set(BUILD_SHARED_LIBS ON) # so that backends, plugins and tests agree on one vector target
    FetchContent_MakeAvailable(hwy)
  endblock()
  set_target_properties(hwy PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${ONEPATH_VENDOR_FOLDER}")
  onepath_ship(hwy ${ONEPATH_VENDOR_FOLDER})
  # Builds only what is linked, and runs none of its install rules: Highway
  # always adds a test library and a tool.
  set_property(DIRECTORY "${hwy_SOURCE_DIR}" PROPERTY EXCLUDE_FROM_ALL ON)
  target_compile_options(hwy PRIVATE -w)
  if(NOT TARGET hwy::hwy)
    add_library(hwy::hwy ALIAS hwy)
  endif()
endif()

# Only its header is used: the package's own target would link TLS and compression libraries.
find_path(HTTPLIB_FOLDER httplib.h PATHS "${PROJECT_SOURCE_DIR}/.deps/native/include" NO_DEFAULT_PATH)
if(NOT HTTPLIB_FOLDER)
  FetchContent_Declare(httplib SOURCE_SUBDIR none
    GIT_REPOSITORY https://github.com/yhirose/cpp-httplib.git GIT_TAG v0.43.2 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(httplib)
  set(HTTPLIB_FOLDER "${httplib_SOURCE_DIR}")
endif()
add_library(onepath_httplib INTERFACE)
target_include_directories(onepath_httplib SYSTEM INTERFACE "${HTTPLIB_FOLDER}")

get_target_property(imported hwy::hwy IMPORTED)
if(imported)
  get_target_property(file hwy::hwy LOCATION)
  _onepath_copy_library("${file}")
endif()
