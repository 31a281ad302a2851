# It links only the library, as a user's program would.
onepath_add_suite(embedding SOURCES files_test.cpp memory_test.cpp
  LIBRARIES onepath::engine nlohmann_json::nlohmann_json)
set_property(TARGET test_embedding APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
add_dependencies(test_embedding array_cpu expr_cpu point_io_cpu points_cpu selection_cpu test_modules)
