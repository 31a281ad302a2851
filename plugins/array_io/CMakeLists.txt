onepath_add_plugin(array_io CPU_SOURCES
  compressed_lines.cpp
  csv_marks.cpp
  csv_output.cpp
  csv_source.cpp
  mtx_output.cpp
  mtx_source.cpp
  numpy_output.cpp
  numpy_source.cpp
  payload.cpp
  printing.cpp
  read.cpp
  scipy_source.cpp
  source.cpp
  sparse_source.cpp
  stored_array.cpp
  write.cpp)
target_link_libraries(array_io_cpu PRIVATE
  onepath_npy onepath_npz onepath_numeric onepath_text_arrays)
onepath_unify_sources(array_io_cpu)
