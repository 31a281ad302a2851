onepath_add_suite(cli
  SOURCES commands_test.cpp json_test.cpp process.cpp signals_test.cpp
  LIBRARIES onepath_frontend)
add_dependencies(test_cli onepath test_modules)
