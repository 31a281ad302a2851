# find_package(onepath) gives:
#
#   onepath::sdk         the headers, for plugins and backends
#   onepath::engine      the library that runs pipelines in a program
#   onepath::tracker     the transfer tracker alone
#   onepath::onepath     the command
#   onepath_add_plugin, onepath_add_backend
#
# Plugins get a CUDA half where there is a CUDA compiler, unless ONEPATH_CUDA is off.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(onepath_FOUND FALSE)
  set(onepath_NOT_FOUND_MESSAGE "onepath needs CMake 3.25 or later")
  return()
endif()

cmake_path(SET ONEPATH_PREFIX NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")
if(NOT TARGET onepath::sdk)
  add_library(onepath::sdk INTERFACE IMPORTED)
  set_target_properties(onepath::sdk PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${ONEPATH_PREFIX}include")
  get_property(onepath_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(onepath_languages MATCHES CXX)
    target_compile_features(onepath::sdk INTERFACE cxx_std_20)
  endif()

  add_library(onepath::engine SHARED IMPORTED)
  set_target_properties(onepath::engine PROPERTIES
    IMPORTED_LOCATION "${ONEPATH_PREFIX}lib/libonepath.so.1"
    IMPORTED_SONAME libonepath.so.1
    INTERFACE_LINK_LIBRARIES onepath::sdk)

  add_library(onepath::tracker STATIC IMPORTED)
  set_target_properties(onepath::tracker PROPERTIES
    IMPORTED_LOCATION "${ONEPATH_PREFIX}lib/libonepath_tracker.a"
    INTERFACE_LINK_LIBRARIES onepath::sdk)

  add_executable(onepath::onepath IMPORTED)
  set_target_properties(onepath::onepath PROPERTIES IMPORTED_LOCATION "${ONEPATH_PREFIX}bin/onepath")
endif()

option(ONEPATH_CUDA "Build plugins' CUDA halves, where there is a CUDA compiler" ON)
include("${CMAKE_CURRENT_LIST_DIR}/CudaLanguage.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OnepathModules.cmake")

# The libraries land in the build folder itself, which --plugin-dir can then name.
function(_onepath_place target folder)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
  install(TARGETS ${target} LIBRARY DESTINATION "${folder}")
endfunction()
