if(TARGET expr_user_code)
  set(jit_tests compiler_test.cpp disk_cache_test.cpp)
  set(jit_library expr_user_code)
endif()
onepath_add_suite(formula
  SOURCES loops_test.cpp ${jit_tests}
  LIBRARIES onepath_formula onepath_simd ${jit_library})
target_compile_options(test_formula PRIVATE -O0)
