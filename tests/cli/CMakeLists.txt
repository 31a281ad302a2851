onepath_add_suite(cli
  SOURCES commands_test.cpp json_test.cpp process.cpp signals_test.cpp "${PROJECT_SOURCE_DIR}/tools/cli/progress.cpp"
  LIBRARIES onepath_report)
add_dependencies(test_cli onepath test_modules)
target_include_directories(test_cli PRIVATE "${PROJECT_SOURCE_DIR}/tools/cli")
