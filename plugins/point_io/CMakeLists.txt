onepath_add_plugin(point_io
  CPU_SOURCES
    projection/crs.cpp
    projection/reprojection.cpp
    read.cpp
    reading/assembly.cpp
    reading/borrower.cpp
    reading/bounds.cpp
    reading/box_index.cpp
    reading/buffered_tile.cpp
    reading/coordinates.cpp
    reading/crs_options.cpp
    reading/exchange.cpp
    reading/las_file.cpp
    reading/point_set.cpp
    reading/seams.cpp
    reading/survey.cpp
    reading/tile.cpp
    reading/tile_files.cpp
    tables/column_names.cpp
    tables/npy_source.cpp
    tables/output_table.cpp
    tables/ply_source.cpp
    tables/restored_table.cpp
    tables/stored_axes.cpp
    tables/table_reader.cpp
    tables/table_writer.cpp
    tables/text_layout.cpp
    tables/text_numbers.cpp
    tables/text_output.cpp
    tables/text_source.cpp
    write.cpp
    writing/columns.cpp
    writing/las_columns.cpp
    writing/las_output.cpp
    writing/parts.cpp
    writing/placement.cpp
    writing/standard_values.cpp
    writing/table_output.cpp)
target_include_directories(point_io_cpu PRIVATE ..)
target_link_libraries(point_io_cpu PRIVATE onepath_las onepath_npy onepath_numeric onepath_ply)

# PROJ is loaded at run time, so only its header is needed here.
find_path(PROJ_FOLDER proj.h)
if(PROJ_FOLDER)
  target_include_directories(point_io_cpu SYSTEM PRIVATE "${PROJ_FOLDER}")
  target_sources(point_io_cpu PRIVATE
    projection/proj_context.cpp projection/proj_lookup.cpp projection/proj_transformer.cpp)
else()
  message(WARNING "No proj.h: building without reprojection")
  target_sources(point_io_cpu PRIVATE projection/proj_missing.cpp)
endif()
onepath_unify_sources(point_io_cpu)
