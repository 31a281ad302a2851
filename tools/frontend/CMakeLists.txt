# What the program and the libraries share: the options of a run, and all that is told of it.
add_library(onepath_frontend STATIC
  arguments.cpp
  batch_options.cpp
  history_keeper.cpp
  messages.cpp
  order.cpp
  output_file.cpp
  process_limits.cpp
  profile_options.cpp
  profile_text.cpp
  progress.cpp
  run_watcher.cpp
  text_table.cpp)
target_include_directories(onepath_frontend PUBLIC ..)
target_link_libraries(onepath_frontend PUBLIC onepath_report PRIVATE Boost::program_options)
target_compile_options(onepath_frontend PRIVATE -O1)
onepath_unify_sources(onepath_frontend)
