# The operators are plain C++ that makes programs and launches. Each half runs those its own way.
add_library(expr_operators OBJECT
  array_result.cpp
  column_result.cpp
  expr.cpp
  filter.cpp
  image_result.cpp
  kernel.cpp
  launch.cpp
  names.cpp
  subject.cpp
  workspace.cpp)
target_link_libraries(expr_operators PUBLIC onepath_formula PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(expr_operators PRIVATE
  ONEPATH_PLUGIN_NAME="expr" "ONEPATH_PLUGIN_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(expr_operators PRIVATE -O1)
onepath_unify_sources(expr_operators)

onepath_add_plugin(expr
  SOURCES rows.cpp CPU_SOURCES cpu_path.cpp CUDA_SOURCES cuda/cuda_path.cpp)
target_link_libraries(expr_cpu PRIVATE expr_operators)
onepath_unify_sources(expr_cpu)

if(TARGET expr_cuda)
  add_library(expr_user_code STATIC cuda/signature.cpp cuda/user_code.cpp)
  target_link_libraries(expr_user_code PUBLIC onepath_jit)
  target_compile_options(expr_user_code PRIVATE -O1)
  onepath_unify_sources(expr_user_code)
  target_link_libraries(expr_cuda PRIVATE expr_operators expr_user_code)
endif()
