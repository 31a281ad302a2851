# Other builds never make it, but tell the linter how it compiles.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cpp)
target_link_libraries(fuzz PRIVATE onepath_core)
target_include_directories(fuzz PRIVATE ..)

if(ONEPATH_SANITIZE STREQUAL ON)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  # The fuzzer steers by what it reaches in these. Counting in kernels would only slow it.
  foreach(target array_io_cpu expr_operators image_io_cpu point_io_cpu onepath_core onepath_files
      onepath_formula onepath_geo onepath_las onepath_npy onepath_npy_image onepath_npz onepath_ply
      onepath_pnm onepath_records onepath_text_arrays)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
