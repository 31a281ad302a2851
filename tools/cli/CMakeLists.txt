add_executable(onepath
  check/behaviour.cpp
  check/cases.cpp
  check/command.cpp
  check/trial.cpp
  cluster.cpp
  commands.cpp
  comparison_text.cpp
  complete.cpp
  console.cpp
  dashboard.cpp
  devices.cpp
  import_pdal.cpp
  info.cpp
  listing.cpp
  main.cpp
  manual.cpp
  new_plugin.cpp
  ops.cpp
  plan.cpp
  plugins.cpp
  report.cpp
  run.cpp
  signals.cpp)
target_include_directories(onepath PRIVATE .)
target_link_libraries(onepath PRIVATE onepath_dashboard onepath_frontend onepath_pdal)
target_compile_options(onepath PRIVATE -O1)
onepath_ship(onepath bin)
onepath_unify_sources(onepath)

set(page "${PROJECT_BINARY_DIR}/share/man/man1/onepath.1")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/man/man1")
add_custom_command(TARGET onepath POST_BUILD
  COMMAND onepath manual command > "${page}" BYPRODUCTS "${page}" VERBATIM)
install(FILES "${page}" DESTINATION share/man/man1)
install(FILES completion/onepath.bash DESTINATION share/bash-completion/completions RENAME onepath)
install(FILES completion/onepath.zsh DESTINATION share/zsh/vendor-completions RENAME _onepath)
install(FILES completion/onepath.fish DESTINATION share/fish/vendor_completions.d)
