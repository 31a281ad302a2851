# Libraries that only tests load. Each folder under lib/onepath/tests is one --plugin-dir.
set(folder lib/onepath/tests)
add_custom_target(test_modules)
add_dependencies(test_modules cpu_backend sim_backend)

function(add_test_module name subfolder)
  onepath_add_plugin(${name} FOLDER ${folder}/${subfolder} ${ARGN})
  add_dependencies(test_modules ${name}_cpu)
  if(TARGET ${name}_cuda)
    add_dependencies(test_modules ${name}_cuda)
  endif()
endfunction()

add_test_module(plain_c plugins CPU_SOURCES plain_c.c)
add_test_module(table plugins
  SOURCES table/primitives.cpp table/scale.cpp
  CPU_SOURCES table/batching.cpp table/faults.cpp table/services.cpp table/text_format.cpp
    table/wasteful.cpp table/wiring.cpp)

onepath_unify_sources(table_cpu)

add_test_module(toy toy CPU_SOURCES toy/backend.c)
add_test_module(costly toy CPU_SOURCES toy/costly.cpp)
add_test_module(costly_on_toy toy CPU_SOURCES toy/costly_kernel.cpp)
target_compile_options(toy_cpu PRIVATE -Wno-unused-parameter) # C99 must name them all
set_target_properties(toy_cpu PROPERTIES OUTPUT_NAME toy.backend)
set_target_properties(costly_on_toy_cpu PROPERTIES OUTPUT_NAME costly.toy)

if(ONEPATH_CUDA)
  add_library(nvtx_tool MODULE nvtx_tool.c)
  target_link_libraries(nvtx_tool PRIVATE CUDA::nvtx3)
  set_target_properties(nvtx_tool PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  onepath_ship(nvtx_tool ${folder} tests)
endif()

add_library(faulty_disk MODULE faulty_disk.c)
set_target_properties(faulty_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
target_compile_options(faulty_disk PRIVATE -fno-sanitize=all)
onepath_ship(faulty_disk ${folder} tests)

add_test_module(flawed flawed CPU_SOURCES flawed.cpp)

foreach(fault no_entry refusing newer_abi duplicate bad_declaration)
  string(TOUPPER ${fault} macro)
  add_test_module(${fault} broken CPU_SOURCES broken.c)
  target_compile_definitions(${fault}_cpu PRIVATE ${macro})
endforeach()
