onepath_add_suite(cli
  SOURCES commands_test.cpp json_test.cpp process.cpp signals_test.cpp "${PROJECT_SOURCE_DIR}/tools/cli/progress.cpp"
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(test_cli onepath test_modules)
target_compile_definitions(test_cli PRIVATE "ONEPATH_VERSION=\"${PROJECT_VERSION}\"")
target_include_directories(test_cli PRIVATE "${PROJECT_SOURCE_DIR}/tools/cli")
