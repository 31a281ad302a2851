add_executable(onepath-ablation main.cpp)
target_link_libraries(onepath-ablation PRIVATE onepath_core)
onepath_bundle(onepath-ablation bin)

onepath_add_plugin(memory FOLDER lib/onepath/bench CPU_SOURCES memory_plugin.cpp)

add_executable(onepath-tracker-cost tracker_cost.cpp)
target_link_libraries(onepath-tracker-cost PRIVATE onepath::tracker)
onepath_bundle(onepath-tracker-cost bin)
