# `cpack` makes a package for the CPU and, from a build with CUDA, an add-on to it.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The onepath project" CACHE STRING "The maintainer that packages name")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Pipelines over point clouds, images and arrays")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_COMPONENTS_ALL cpu)
if(ONEPATH_CUDA)
  list(APPEND CPACK_COMPONENTS_ALL cuda)
endif()

# Both archives unpack into one folder.
set(platform "${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_FILE_NAME onepath-${platform})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackForEachGenerator.cmake")
file(CONFIGURE OUTPUT "${CPACK_PROJECT_CONFIG_FILE}" @ONLY CONTENT
  [[string(COMPARE NOTEQUAL "${CPACK_GENERATOR}" DEB CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY)]])
set(CPACK_ARCHIVE_CPU_FILE_NAME onepath-${platform})
set(CPACK_ARCHIVE_CUDA_FILE_NAME onepath-cuda-${platform})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_CPU_PACKAGE_NAME onepath)
set(CPACK_DEBIAN_CPU_DESCRIPTION "The command, the CPU path, the library and the plugin SDK.")
set(CPACK_DEBIAN_CPU_PACKAGE_RECOMMENDS "libproj25 | libproj22") # for reprojection
set(CPACK_DEBIAN_CUDA_PACKAGE_NAME onepath-cuda)
set(CPACK_DEBIAN_CUDA_DESCRIPTION "The CUDA path. It needs NVIDIA's driver.")
set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "onepath (= ${PROJECT_VERSION})")

# All other libraries are in the package. These must be as new as the build machine's.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
string(REGEX REPLACE ".*/([0-9]+)[.0-9]*/libgcc.a.*" "\\1" gcc "${libgcc}")
set(CPACK_DEBIAN_CPU_PACKAGE_DEPENDS "libc6 (>= ${glibc}), libgcc-s1, libstdc++6 (>= ${gcc}), zlib1g")

include(CPack)
