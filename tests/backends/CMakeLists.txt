onepath_add_suite(backends GPU
  SOURCES interface_test.cpp parity_test.cpp sim_test.cpp
  LIBRARIES test_engine)
