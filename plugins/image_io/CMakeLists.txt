# What this plugin shares with the nvjpeg plugin.
add_library(onepath_codec_terms STATIC codec_terms.cpp)
target_include_directories(onepath_codec_terms PUBLIC ..)
target_link_libraries(onepath_codec_terms PUBLIC onepath::sdk onepath_raster)

onepath_add_plugin(image_io CPU_SOURCES formats.cpp metadata.cpp read.cpp write.cpp)
target_link_libraries(image_io_cpu PRIVATE
  onepath_codec_terms onepath_jpeg onepath_npy_image onepath_png onepath_pnm onepath_tiff onepath_webp)
onepath_unify_sources(image_io_cpu)
