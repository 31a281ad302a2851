onepath_add_suite(backends GPU
  SOURCES interface_test.cpp parity_test.cpp sim_test.cpp
  LIBRARIES test_engine onepath_simd)
add_dependencies(test_backends array_cpu expr_cpu image_cpu image_io_cpu point_io_cpu points_cpu
  selection_cpu terrain_cpu)
