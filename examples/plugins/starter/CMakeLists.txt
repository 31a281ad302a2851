cmake_minimum_required(VERSION 3.25)
project(starter VERSION 0.1.0 LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# The onepath command knows where its SDK is.
find_program(ONEPATH_COMMAND onepath)
if(ONEPATH_COMMAND)
  execute_process(COMMAND "${ONEPATH_COMMAND}" --prefix
    OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(onepath REQUIRED HINTS "${prefix}")

onepath_add_plugin(starter SOURCES scale.cpp)

enable_testing()
add_executable(scale_test scale_test.cpp)
target_link_libraries(scale_test PRIVATE onepath::engine)
add_test(NAME scale COMMAND scale_test "${PROJECT_BINARY_DIR}")
add_test(NAME check COMMAND onepath::onepath check-plugin "${PROJECT_BINARY_DIR}")
