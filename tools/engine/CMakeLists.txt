# onepath as part of another program: what libonepath and the Python package share.
add_library(onepath_engine STATIC
  cluster_report.cpp
  engine.cpp
  file_batch.cpp
  foreign_buffer.cpp
  machine.cpp
  memory_pipeline.cpp
  relay.cpp)
target_link_libraries(onepath_engine PUBLIC onepath_frontend)
target_compile_options(onepath_engine PRIVATE -O2)
onepath_unify_sources(onepath_engine)
