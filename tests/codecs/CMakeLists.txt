onepath_add_suite(las DATA
  SOURCES
    crs_test.cpp
    damaged_test.cpp
    extra_bytes_test.cpp
    fields_test.cpp
    las_fixture.cpp
    las_image.cpp
    laz_test.cpp
    public_files_test.cpp
    writer_test.cpp
  LIBRARIES onepath_las LAZPERF::lazperf Threads::Threads)
