add_library(onepath_sdk INTERFACE)
target_include_directories(onepath_sdk INTERFACE include)
add_library(onepath::sdk ALIAS onepath_sdk)

add_library(onepath_tracker STATIC profile/key_table.cpp profile/tracker.cpp)
target_include_directories(onepath_tracker PUBLIC include PRIVATE .)
target_compile_features(onepath_tracker PUBLIC cxx_std_20)
add_library(onepath::tracker ALIAS onepath_tracker)
set_target_properties(onepath_tracker PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
install(TARGETS onepath_tracker ARCHIVE DESTINATION lib)

add_library(onepath_core STATIC
  modules/backend.cpp
  modules/library.cpp
  modules/operator.cpp
  modules/prompt_streams.cpp
  modules/registry.cpp
  modules/registry_formats.cpp
  pipeline/assignments.cpp
  pipeline/fusion.cpp
  pipeline/json_file.cpp
  pipeline/parameters.cpp
  pipeline/path_template.cpp
  pipeline/pipeline.cpp
  pipeline/profile_section.cpp
  pipeline/schema.cpp
  pipeline/shorthand.cpp
  pipeline/step_parser.cpp
  pipeline/substitution.cpp
  pipeline/unknown_name.cpp
  pipeline/variables.cpp
  profile/activity.cpp
  profile/occupancy.cpp
  profile/timeline.cpp
  profile/wait_meter.cpp
  runtime/crew.cpp
  runtime/device.cpp
  runtime/device_cache.cpp
  runtime/fleet.cpp
  runtime/pool.cpp
  runtime/runtime.cpp
  runtime/transfer.cpp
  job/call.cpp
  job/call_launch.cpp
  job/call_services.cpp
  job/chain_cache.cpp
  job/chunk_rows.cpp
  job/chunked_job.cpp
  job/claims.cpp
  job/convoy.cpp
  job/cut_job.cpp
  job/cutter.cpp
  job/demand.cpp
  job/device_use.cpp
  job/estimate.cpp
  job/executor.cpp
  job/findings.cpp
  job/host_table.cpp
  job/input_list.cpp
  job/job_list.cpp
  job/job_log.cpp
  job/job_maker.cpp
  job/job_plan.cpp
  job/kernel_queue.cpp
  job/memory_steps.cpp
  job/parts.cpp
  job/pass.cpp
  job/path_choice.cpp
  job/roster.cpp
  job/staged_file.cpp
  job/tiled_job.cpp
  job/tiler.cpp
  job/workspace.cpp
  batch/admission.cpp
  batch/batch.cpp
  batch/collisions.cpp
  batch/inputs.cpp
  batch/jobs.cpp
  values/datum.cpp
  values/value.cpp)
target_include_directories(onepath_core PUBLIC .)
target_compile_definitions(onepath_core
  PUBLIC "ONEPATH_VERSION=\"${PROJECT_VERSION}\""
  PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(onepath_core
  PUBLIC onepath::sdk onepath::tracker onepath_limits fmt::fmt nlohmann_json::nlohmann_json
    Threads::Threads
  PRIVATE Boost::headers ${CMAKE_DL_LIBS})

# What is told and stored about a run. The engine does not need it.
add_library(onepath_report STATIC
  report/bottleneck.cpp
  report/history.cpp
  report/job_figures.cpp
  report/json_writer.cpp
  report/merger.cpp
  report/recommendations.cpp
  report/recorder.cpp
  report/report_reader.cpp
  report/report_writer.cpp
  report/schema.cpp
  report/tally.cpp
  report/timeline_figures.cpp
  report/trace_writer.cpp
  report/transfer_figures.cpp
  report/units.cpp)
target_link_libraries(onepath_report PUBLIC onepath_core)

# The kernels are elsewhere, and -O3 is slower to compile.
target_compile_options(onepath_core PRIVATE -O2)
target_compile_options(onepath_report PRIVATE -O2)
onepath_unify_sources(onepath_core onepath_report APART job pipeline)
