add_library(onepath_sdk INTERFACE)
target_include_directories(onepath_sdk INTERFACE include)
add_library(onepath::sdk ALIAS onepath_sdk)

add_library(onepath_core STATIC
  modules/backend.cpp
  modules/library.cpp
  modules/operator.cpp
  modules/registry.cpp
  pipeline/assignments.cpp
  pipeline/json_file.cpp
  pipeline/nearest_name.cpp
  pipeline/parameters.cpp
  pipeline/path_template.cpp
  pipeline/pipeline.cpp
  pipeline/schema.cpp
  pipeline/shorthand.cpp
  pipeline/step_parser.cpp
  pipeline/variables.cpp
  runtime/crew.cpp
  runtime/device.cpp
  runtime/device_cache.cpp
  runtime/fleet.cpp
  runtime/pool.cpp
  runtime/runtime.cpp
  runtime/timeline.cpp
  runtime/transfer.cpp
  job/call.cpp
  job/chunk_rows.cpp
  job/chunked_job.cpp
  job/convoy.cpp
  job/cutter.cpp
  job/demand.cpp
  job/device_use.cpp
  job/executor.cpp
  job/host_table.cpp
  job/job_log.cpp
  job/job_plan.cpp
  job/pass.cpp
  job/path_choice.cpp
  job/staged_file.cpp
  job/workspace.cpp
  batch/admission.cpp
  batch/batch.cpp
  batch/inputs.cpp
  batch/jobs.cpp
  batch/report.cpp
  batch/report_schema.cpp
  values/datum.cpp
  values/value.cpp)
target_include_directories(onepath_core PUBLIC .)
target_compile_definitions(onepath_core
  PUBLIC "ONEPATH_VERSION=\"${PROJECT_VERSION}\""
  PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(onepath_core
  PUBLIC onepath::sdk fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Boost::headers ${CMAKE_DL_LIBS})
