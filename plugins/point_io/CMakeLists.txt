onepath_add_plugin(point_io
  CPU_SOURCES
    read.cpp
    write.cpp)
target_include_directories(point_io_cpu PRIVATE ..)
target_link_libraries(point_io_cpu PRIVATE onepath_las)
onepath_unify_sources(point_io_cpu)
