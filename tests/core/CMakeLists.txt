onepath_add_suite(core GPU
  SOURCES
    batch_test.cpp
    chunks_test.cpp
    faults_test.cpp
    overlap_test.cpp
    path_test.cpp
    pipeline_test.cpp
    registry_test.cpp
    runtime_test.cpp
    sweep_test.cpp
  LIBRARIES test_engine)
