// How image.read and image.write share JPEG bytes with their companions, in another library.
#pragma once

#include <onepath/sdk/call.hpp>

namespace onepath::image {

inline constexpr const char* decoder_operator = "image.decode";
inline constexpr const char* encoder_operator = "image.encode";

inline bool asks_for_nvjpeg(const Call& call) {
  return call.optional_param<std::string>("codec") == "nvjpeg";
}

inline bool is_jpeg_extension(const std::string& extension) {
  return extension == "jpg" || extension == "jpeg" || extension == "jpe" || extension == "jfif";
}

// An image that is still to be decoded has no pixels. It has this attribute, with the width, height
// and channels of its file as stored and its EXIF orientation, and an attachment of the same name.
inline constexpr const char* undecoded_jpeg = "@undecoded_jpeg";

struct UndecodedJpeg {
  const std::byte* bytes;
  std::size_t size;
};

// A buffer that the encoder adds: a JPEG file, whose preamble the writer replaces.
inline constexpr const char* encoded_jpeg = "@encoded_jpeg";

}  // namespace onepath::image
