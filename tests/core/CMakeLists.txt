onepath_add_suite(core GPU
  SOURCES batch_test.cpp path_test.cpp pipeline_test.cpp registry_test.cpp replay_test.cpp
    sweep_test.cpp
  LIBRARIES test_engine)
add_dependencies(test_core point_io_cpu points_cpu)

# All that has jobs run side by side. tools/check-races builds only this.
onepath_add_suite(batches GPU
  SOURCES chunks_test.cpp faults_test.cpp overlap_test.cpp runtime_test.cpp tracking_test.cpp
  LIBRARIES test_engine)
