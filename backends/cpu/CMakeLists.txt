onepath_add_backend(cpu backend.cpp memory.cpp processor.cpp)
target_link_libraries(cpu_backend PRIVATE OpenMP::OpenMP_CXX onepath_simd)
onepath_unify_sources(cpu_backend)
