# Turns PDAL's pipelines into onepath's. It needs no part of PDAL.
add_library(onepath_pdal STATIC
  assignments.cpp
  classification.cpp
  converters.cpp
  dimensions.cpp
  document.cpp
  draft.cpp
  expression.cpp
  features.cpp
  file_names.cpp
  formula.cpp
  import.cpp
  ranges.cpp
  rasters.cpp
  readers.cpp
  scanner.cpp
  selection.cpp
  stage.cpp
  writers.cpp)
target_include_directories(onepath_pdal INTERFACE ..)
target_link_libraries(onepath_pdal PUBLIC onepath_core)
target_compile_options(onepath_pdal PRIVATE -O1)  # it runs for a millisecond
onepath_unify_sources(onepath_pdal)
