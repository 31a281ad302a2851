# The Python package. A wheel's holds a whole installation, and build/python's links to the build.
if(NOT SKBUILD)
  set(Python_EXECUTABLE "${PROJECT_SOURCE_DIR}/.deps/venv/bin/python" CACHE FILEPATH "")
endif()
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT nanobind_ROOT AND NOT SKBUILD)
  message(STATUS "No nanobind: building without the Python package")
  return()
endif()
set(nanobind_ROOT "${nanobind_ROOT}" PARENT_SCOPE)
unset(nanobind_DIR CACHE) # pip builds in a new environment each time
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind REQUIRED CONFIG HINTS "${nanobind_ROOT}")

nanobind_add_module(onepath_python NB_SUPPRESS_WARNINGS
  native/batches.cpp native/module.cpp native/pipelines.cpp native/tracker.cpp native/values.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(onepath_python PRIVATE onepath_engine)
set(package "${PROJECT_BINARY_DIR}/python/onepath")
set_target_properties(onepath_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
onepath_unify_sources(onepath_python)

if(SKBUILD)
  onepath_ship(onepath_python . python)
  install(PROGRAMS launcher.py DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME onepath COMPONENT python)
  return()
endif()
file(GLOB files CONFIGURE_DEPENDS onepath/*.py onepath/*.pyi onepath/py.typed)
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS files ITEMS "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib")
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
