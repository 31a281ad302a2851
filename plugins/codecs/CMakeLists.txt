# File formats. These libraries depend on neither the engine nor the SDK.

add_library(onepath_files STATIC files/appender.cpp files/bytes.cpp files/cursor.cpp
  files/encoding.cpp files/file.cpp files/stream.cpp files/strided_copy.cpp)
target_include_directories(onepath_files PUBLIC .)
target_link_libraries(onepath_files PUBLIC onepath_limits fmt::fmt)

add_library(onepath_deflate STATIC files/deflate.cpp)
target_link_libraries(onepath_deflate PUBLIC onepath_files PRIVATE found::isal ZLIB::ZLIB)

add_library(onepath_geo STATIC geo/keys.cpp geo/world_file.cpp)
target_link_libraries(onepath_geo PUBLIC onepath_files)

add_library(onepath_las STATIC
  las/coding/byte_layers.cpp
  las/coding/encoder.cpp
  las/coding/first_layer.cpp
  las/coding/layer_coder.cpp
  las/coding/model.cpp
  las/coding/pointwise.cpp
  las/coding/table_entries.cpp
  las/bytes.cpp
  las/chunk_appender.cpp
  las/chunk_codec.cpp
  las/chunk_maker.cpp
  las/chunk_table.cpp
  las/copc.cpp
  las/envelope.cpp
  las/extra_bytes.cpp
  las/fields.cpp
  las/header.cpp
  las/layers.cpp
  las/laz_record.cpp
  las/octree.cpp
  las/output_envelope.cpp
  las/pass_through.cpp
  las/point_format.cpp
  las/reader.cpp
  las/record_assembler.cpp
  las/source_cursor.cpp
  las/stored_points.cpp
  las/vlr_list.cpp
  las/wkt.cpp
  las/writer.cpp)
target_link_libraries(onepath_las PUBLIC onepath_geo)

add_library(onepath_npy STATIC npy/header.cpp npy/literals.cpp)
target_link_libraries(onepath_npy PUBLIC onepath_files)

add_library(onepath_npz STATIC npz/directory.cpp npz/reader.cpp npz/writer.cpp)
target_link_libraries(onepath_npz
  PUBLIC onepath_files PRIVATE onepath_deflate found::isal ZLIB::ZLIB)

add_library(onepath_text_arrays STATIC
  csv/census.cpp
  csv/notation.cpp
  csv/preamble.cpp
  csv/records.cpp
  csv/sample.cpp
  csv/table.cpp
  mtx/entries.cpp
  mtx/header.cpp
  text/lines.cpp
  text/numeral.cpp)
target_link_libraries(onepath_text_arrays PUBLIC onepath_files)

add_library(onepath_records STATIC records/table.cpp)
target_link_libraries(onepath_records PUBLIC onepath_files)

add_library(onepath_ply STATIC ply/ascii.cpp ply/binary.cpp ply/header.cpp)
target_link_libraries(onepath_ply PUBLIC onepath_records onepath_text_arrays)

add_library(onepath_raster STATIC raster/exif.cpp raster/orientation.cpp raster/samples.cpp)
target_link_libraries(onepath_raster PUBLIC onepath_geo)

add_library(onepath_npy_image STATIC npy/image.cpp)
target_link_libraries(onepath_npy_image PUBLIC onepath_npy onepath_raster)

add_library(onepath_jpeg STATIC jpeg/decoder.cpp jpeg/encoder.cpp jpeg/library.cpp jpeg/segments.cpp)
target_link_libraries(onepath_jpeg PUBLIC onepath_raster PRIVATE found::jpeg)

add_library(onepath_png STATIC png/decoder.cpp png/encoder.cpp png/filter.cpp)
target_link_libraries(onepath_png
  PUBLIC onepath_raster PRIVATE onepath_deflate found::isal PNG::PNG ZLIB::ZLIB)

add_library(onepath_pnm STATIC pnm/decoder.cpp pnm/encoder.cpp)
target_link_libraries(onepath_pnm PUBLIC onepath_raster)

add_library(onepath_webp STATIC webp/decoder.cpp webp/encoder.cpp)
target_link_libraries(onepath_webp
  PUBLIC onepath_raster PRIVATE found::webp found::webpdemux found::webpmux)

# Before 4.5, libtiff reports errors only through handlers that the whole process shares.
if(TARGET found::tiff)
  get_target_property(headers found::tiff INTERFACE_INCLUDE_DIRECTORIES)
  file(STRINGS "${headers}/tiffio.h" has_own_handlers REGEX TIFFClientOpenExt)
endif()
if(has_own_handlers)
  add_library(onepath_tiff STATIC
    tiff/blocks.cpp tiff/colours.cpp tiff/decoder.cpp tiff/encoder.cpp tiff/handle.cpp tiff/tags.cpp)
  target_link_libraries(onepath_tiff PRIVATE found::isal found::tiff)
else()
  message(WARNING "No libtiff 4.5 or later: building without TIFF")
  add_library(onepath_tiff STATIC tiff/missing.cpp)
endif()
target_link_libraries(onepath_tiff PUBLIC onepath_raster)

onepath_unify_sources(onepath_files onepath_geo onepath_jpeg onepath_las onepath_npy onepath_npz
  onepath_ply onepath_png onepath_pnm onepath_raster onepath_text_arrays onepath_tiff onepath_webp
  APART las/coding)
