find_package(doctest REQUIRED)

set(skipped_status 77)

# The code under test is in libraries, and the tests take longer to optimize than to run.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O1>")

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_include_directories(test_main PUBLIC .)
target_compile_definitions(test_main PRIVATE ONEPATH_SKIPPED_STATUS=${skipped_status})

add_library(test_gpu OBJECT support/gpu.cpp)
target_link_libraries(test_gpu PUBLIC test_main onepath_core)

# onepath_add_suite(NAME [GPU] [DATA] SOURCES file... [LIBRARIES target...])
#
# Builds the doctest program test_NAME, bundles it, and registers it with CTest as NAME. With GPU,
# its GPU_TEST_CASEs are the test NAME_gpu; with DATA, its DATA_TEST_CASEs are NAME_data. CTest
# shows those as skipped where they cannot run.
function(onepath_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;DATA" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_main ${arg_LIBRARIES})
  if(arg_GPU)
    target_link_libraries(test_${name} PRIVATE test_gpu)
  endif()
  onepath_unify_sources(test_${name})
  onepath_ship(test_${name} bin tests)
  add_test(NAME ${name} COMMAND test_${name} --test-suite-exclude=gpu,data)
  foreach(option GPU DATA)
    if(arg_${option})
      string(TOLOWER ${option} suite)
      add_test(NAME ${name}_${suite} COMMAND test_${name} --test-suite=${suite})
      set_tests_properties(${name}_${suite} PROPERTIES SKIP_RETURN_CODE ${skipped_status})
    endif()
  endforeach()
endfunction()

add_subdirectory(modules)

add_library(test_engine STATIC support/engine.cpp)
target_link_libraries(test_engine PUBLIC doctest::doctest onepath_core)
target_include_directories(test_engine PUBLIC .)
add_dependencies(test_engine test_modules)

add_subdirectory(backends)
add_subdirectory(cli)
add_subdirectory(codecs)
add_subdirectory(core)
add_subdirectory(embedding)
add_subdirectory(expr)
add_subdirectory(fuzz)
add_subdirectory(sdk)
add_subdirectory(points)
add_subdirectory(profile)

# tests/outside builds these against an installation. This target is never built: it tells the linter
# how they compile.
file(GLOB examples "${PROJECT_SOURCE_DIR}/examples/embedding/*.cpp"
  "${PROJECT_SOURCE_DIR}/examples/plugins/*/*.c*" outside/frozen/*.c*)
add_library(built_outside OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(built_outside PRIVATE onepath::sdk)
target_compile_definitions(built_outside PRIVATE ONEPATH_BACKEND_VERSION="0")
