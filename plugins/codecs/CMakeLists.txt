# File formats. These libraries depend on neither the engine nor the SDK.

add_library(onepath_las STATIC
  las/byte_coder.cpp
  las/bytes.cpp
  las/chunk_appender.cpp
  las/chunk_codec.cpp
  las/chunk_table.cpp
  las/envelope.cpp
  las/extra_bytes.cpp
  las/extra_layers.cpp
  las/fields.cpp
  las/file.cpp
  las/geo_keys.cpp
  las/header.cpp
  las/layers.cpp
  las/laz_record.cpp
  las/point_format.cpp
  las/reader.cpp
  las/record_assembler.cpp
  las/vlr_list.cpp
  las/wkt.cpp
  las/writer.cpp)
target_include_directories(onepath_las PUBLIC .)
target_link_libraries(onepath_las PRIVATE LAZPERF::lazperf fmt::fmt)

add_library(onepath_png STATIC png/encoder.cpp)
target_include_directories(onepath_png PUBLIC .)
target_link_libraries(onepath_png PRIVATE PkgConfig::libdeflate)
