add_executable(onepath
  arguments.cpp
  batch_options.cpp
  comparison_text.cpp
  console.cpp
  dashboard.cpp
  devices.cpp
  history_keeper.cpp
  import_pdal.cpp
  info.cpp
  listing.cpp
  main.cpp
  ops.cpp
  output_file.cpp
  plan.cpp
  profile_options.cpp
  profile_text.cpp
  progress.cpp
  report.cpp
  run.cpp
  run_watcher.cpp
  signals.cpp
  text_table.cpp)
target_link_libraries(onepath PRIVATE onepath_dashboard onepath_pdal Boost::program_options)
onepath_bundle(onepath bin)
onepath_unify_sources(onepath)
