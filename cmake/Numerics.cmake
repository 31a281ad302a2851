# The numerical libraries of the array operators.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)

find_path(POCKETFFT_FOLDER pocketfft_hdronly.h PATH_SUFFIXES gemmi/third_party)
if(NOT POCKETFFT_FOLDER)
  FetchContent_Declare(pocketfft SOURCE_SUBDIR none
    GIT_REPOSITORY https://github.com/mreineck/pocketfft.git GIT_TAG cpp GIT_SHALLOW ON)
  FetchContent_MakeAvailable(pocketfft)
  set(POCKETFFT_FOLDER "${pocketfft_SOURCE_DIR}")
endif()

# onepath_add_openblas(TARGET SOURCE ROUTINE...) builds lib/onepath/openblas.so, which has only those
# routines. A * in a name stands for the letter of each type. A copy of its own starts no threads,
# and never meets the BLAS of a program that onepath is loaded into.
function(onepath_add_openblas target source)
  find_library(openblas libopenblas.a REQUIRED NO_CACHE PATH_SUFFIXES openblas-pthread)
  find_library(lapacke liblapacke.a NO_CACHE) # Debian's OpenBLAS lacks it
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libgfortran.a
    OUTPUT_VARIABLE gfortran OUTPUT_STRIP_TRAILING_WHITESPACE)
  add_library(${target} MODULE ${source})
  set(symbols)
  foreach(routine IN LISTS ARGN)
    foreach(letter s d c z)
      string(REPLACE "*" ${letter} symbol ${routine})
      list(APPEND symbols ${symbol})
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES symbols)
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: ${symbols}; local: *; };\n")
  list(TRANSFORM symbols PREPEND "LINKER:--undefined=")
  target_link_options(${target} PRIVATE ${symbols} "LINKER:--version-script=${exports}"
    "LINKER:--wrap=openblas_num_threads_env" "LINKER:--gc-sections"
    "$<$<NOT:$<BOOL:${ONEPATH_SANITIZE}>>:LINKER:--no-undefined>")
  target_link_libraries(${target} PRIVATE
    "${openblas}" "$<$<BOOL:${lapacke}>:${lapacke}>" "${openblas}" "${gfortran}" Threads::Threads m)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME openblas
    LINK_DEPENDS "${exports}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/onepath")
  onepath_ship(${target} lib/onepath)
endfunction()
