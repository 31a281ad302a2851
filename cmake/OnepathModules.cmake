# Functions that build plugins and backends. Neither kind links the core. This file is installed,
# and whoever includes it defines _onepath_place.

function(_onepath_add_module target file_name folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE onepath::sdk)
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" "LINKER:--as-needed")
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME "${file_name}"
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
  _onepath_place(${target} "${folder}")
endfunction()

# onepath_add_plugin(NAME [FOLDER dir] [SOURCES file...] [CPU_SOURCES file...] [CUDA_SOURCES file...])
#
# Builds NAME.cpu.so, as the target NAME_cpu, from SOURCES and CPU_SOURCES. Where there is a CUDA
# compiler, it also builds NAME.cuda.so, as NAME_cuda, from SOURCES and CUDA_SOURCES.
function(onepath_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "SOURCES;CPU_SOURCES;CUDA_SOURCES")
  if(NOT arg_FOLDER)
    set(arg_FOLDER lib/onepath/plugins)
  endif()
  set(identity "ONEPATH_PLUGIN_NAME=\"${name}\"" "ONEPATH_PLUGIN_VERSION=\"${PROJECT_VERSION}\"")

  # Compilers fuse a * b + c differently. With that off, both paths round alike.
  _onepath_add_module(${name}_cpu ${name}.cpu ${arg_FOLDER} ${arg_SOURCES} ${arg_CPU_SOURCES})
  target_compile_definitions(${name}_cpu PRIVATE ${identity})
  target_compile_options(${name}_cpu PRIVATE -ffp-contract=off)

  if(ONEPATH_CUDA AND (arg_SOURCES OR arg_CUDA_SOURCES))
    # nvcc gets one unit. If two instantiate a template that holds a device lambda, the linker mixes
    # their copies of its wrapper, and a launch crashes on the host.
    set(device_sources ${arg_CUDA_SOURCES})
    list(FILTER device_sources INCLUDE REGEX "\\.cu$")
    list(FILTER arg_CUDA_SOURCES EXCLUDE REGEX "\\.cu$")
    set(text "")
    foreach(source IN LISTS arg_SOURCES device_sources)
      cmake_path(ABSOLUTE_PATH source)
      string(APPEND text "#include \"${source}\"\n")
    endforeach()
    if(text)
      file(CONFIGURE OUTPUT ${name}.cu CONTENT "${text}" @ONLY)
      list(APPEND arg_CUDA_SOURCES "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
    endif()
    _onepath_add_module(${name}_cuda ${name}.cuda ${arg_FOLDER} ${arg_CUDA_SOURCES})
    target_compile_definitions(${name}_cuda PRIVATE ${identity})
    target_compile_options(${name}_cuda PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--extended-lambda;--expt-relaxed-constexpr>"
      "$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=,>-ffp-contract=off")
  endif()
endfunction()

# onepath_add_backend(NAME file...) builds NAME.backend.so, as the target NAME_backend.
function(onepath_add_backend name)
  _onepath_add_module(${name}_backend ${name}.backend lib/onepath/backends ${ARGN})
  target_compile_definitions(${name}_backend PRIVATE "ONEPATH_BACKEND_VERSION=\"${PROJECT_VERSION}\"")
endfunction()
