onepath_add_backend(sim backend.cpp memory.cpp queue.cpp settings.cpp)
target_link_libraries(sim_backend PRIVATE Threads::Threads)
onepath_unify_sources(sim_backend)
