add_executable(onepath
  arguments.cpp
  batch_options.cpp
  console.cpp
  devices.cpp
  info.cpp
  listing.cpp
  main.cpp
  ops.cpp
  plan.cpp
  progress.cpp
  run.cpp
  signals.cpp)
target_link_libraries(onepath PRIVATE onepath_core Boost::program_options)
onepath_bundle(onepath bin)
