onepath_add_suite(core GPU
  SOURCES batch_test.cpp path_test.cpp pipeline_test.cpp registry_test.cpp
  LIBRARIES test_engine)
