add_executable(onepath-ablation main.cpp)
target_link_libraries(onepath-ablation PRIVATE onepath_core)
target_compile_options(onepath-ablation PRIVATE -O1) # what it times is in the core
onepath_ship(onepath-ablation bin tests)

onepath_add_plugin(memory FOLDER lib/onepath/bench
  CPU_SOURCES image_plugin.cpp memory_plugin.cpp rotation.cpp
  CUDA_SOURCES rotation_kernels.cu)
onepath_unify_sources(memory_cpu)
if(TARGET memory_cuda)
  target_include_directories(memory_cuda PRIVATE "${PROJECT_SOURCE_DIR}/plugins/image")
endif()

add_executable(onepath-tracker-cost tracker_cost.cpp)
target_link_libraries(onepath-tracker-cost PRIVATE onepath::tracker)
onepath_ship(onepath-tracker-cost bin tests)
