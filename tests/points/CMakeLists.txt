find_package(PNG REQUIRED)
set(points "${PROJECT_SOURCE_DIR}/plugins/points")

onepath_add_plugin(reference FOLDER lib/onepath/reference
  CPU_SOURCES reference_plugin.cpp "${points}/features/features.cpp" "${points}/search/reach.cpp")
target_include_directories(reference_cpu PRIVATE "${points}")
target_compile_options(reference_cpu PRIVATE -O2 ${ONEPATH_KERNEL_OPTIONS})
onepath_unify_sources(reference_cpu)

onepath_add_suite(points GPU
  SOURCES
    batches_test.cpp
    clouds.cpp
    eigen_test.cpp
    features_test.cpp
    files_test.cpp
    index_test.cpp
    oracle.cpp
    render_test.cpp
    runner.cpp
    tuned_kernels_test.cpp
  LIBRARIES onepath_core onepath_las onepath_simd PNG::PNG)
target_compile_options(test_points PRIVATE -O2) # for the brute force
target_include_directories(test_points PRIVATE "${points}" "${points}/..")
add_dependencies(test_points reference_cpu point_io_cpu points_cpu cpu_backend sim_backend)
set_tests_properties(points PROPERTIES COST 50) # the longest, so that it starts first
