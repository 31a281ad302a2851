# It links nothing else, as a user's program would not.
onepath_add_suite(tracker SOURCES tracker_test.cpp LIBRARIES onepath::tracker)

onepath_add_suite(profile
  SOURCES link_test.cpp sums_test.cpp "${PROJECT_SOURCE_DIR}/backends/cuda/link.cpp"
  LIBRARIES onepath_report)
target_include_directories(test_profile PRIVATE "${PROJECT_SOURCE_DIR}/backends")
