onepath_add_plugin(points
  CPU_SOURCES
    features/features.cpp
    features/kernel_cpu.cpp
    io/las_cloud.cpp
    io/read.cpp
    io/write.cpp
    render/render.cpp
    render/top_view.cpp
    sample/sample.cpp)
target_include_directories(points_cpu PRIVATE .)
target_link_libraries(points_cpu PRIVATE onepath_las onepath_png hwy::hwy)
