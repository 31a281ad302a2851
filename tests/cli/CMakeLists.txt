onepath_add_suite(cli
  SOURCES commands_test.cpp json_test.cpp process.cpp signals_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(test_cli onepath test_modules)
target_compile_definitions(test_cli PRIVATE "ONEPATH_VERSION=\"${PROJECT_VERSION}\"")
