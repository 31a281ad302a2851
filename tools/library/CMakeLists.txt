add_library(onepath_library SHARED pipelines.cpp values.cpp)
add_library(onepath::engine ALIAS onepath_library)
target_link_libraries(onepath_library PUBLIC onepath::sdk PRIVATE onepath_engine)
target_compile_options(onepath_library PRIVATE -O1)
target_link_options(onepath_library PRIVATE 
  "$<$<NOT:$<BOOL:${ONEPATH_SANITIZE}>>:LINKER:--no-undefined>" "LINKER:-z,nodelete"
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(onepath_library PROPERTIES
  OUTPUT_NAME onepath SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
onepath_ship(onepath_library lib)
onepath_unify_sources(onepath_library)
