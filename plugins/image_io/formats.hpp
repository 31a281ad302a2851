// The file formats: how each is recognised, what it can hold, and what it costs.
#pragma once

#include "raster/decoder.hpp"
#include "raster/encoding.hpp"

namespace onepath::image {

// Times are nanoseconds on one thread, for each byte of a photo's pixels.
inline constexpr double npy_time = 0.4;

struct ReadFormat {
  const char* name;
  bool (*recognizes)(codec::ByteView head);
  std::unique_ptr<codec::Decoder> (*open)(const codec::InputFile& file);
  double time;
  bool is_lossless = true;
};

struct WriteFormat {
  const char* name;
  std::vector<std::string> extensions;
  void (*encode)(const codec::Encoding& task, const codec::OutputFile& file);
  double time;
  std::vector<codec::NumberType> types{};  // empty: any
  std::vector<std::size_t> channels{};     // empty: any, up to `most_channels`
  std::size_t most_channels = SIZE_MAX;
  std::size_t most_pixels_a_side = SIZE_MAX;
  std::size_t most_exif_bytes = SIZE_MAX;
  bool is_lossless = true;
  bool is_georeferenced = false;
};

const ReadFormat* format_by_content(codec::ByteView head);  // null for none
const WriteFormat& format_by_extension(const std::string& extension);
std::vector<std::string> all_extensions();

}  // namespace onepath::image
