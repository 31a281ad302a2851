add_library(onepath_sdk INTERFACE)
target_include_directories(onepath_sdk INTERFACE include)
add_library(onepath::sdk ALIAS onepath_sdk)

add_library(onepath_core STATIC
  modules/backend.cpp
  modules/library.cpp
  modules/operator.cpp
  modules/registry.cpp
  modules/transfer.cpp
  pipeline/json_file.cpp
  pipeline/nearest_name.cpp
  pipeline/parameters.cpp
  pipeline/path_template.cpp
  pipeline/pipeline.cpp
  pipeline/schema.cpp
  job/call.cpp
  job/workspace.cpp
  job/host_table.cpp
  job/job_plan.cpp
  job/path_choice.cpp
  job/executor.cpp
  job/staged_file.cpp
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
