onepath_add_suite(sdk GPU
  SOURCES c_plugin_test.cpp operators_test.cpp primitives_test.cpp
  LIBRARIES test_engine)
