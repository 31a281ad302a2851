if(TARGET expr_user_code)
  onepath_add_suite(jit SOURCES compiler_test.cpp disk_cache_test.cpp LIBRARIES expr_user_code)
  target_compile_options(test_jit PRIVATE -O0)
endif()
