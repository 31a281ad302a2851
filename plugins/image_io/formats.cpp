#include "image_io/formats.hpp"

#include "files/fail.hpp"
#include "jpeg/decoder.hpp"
#include "jpeg/encoder.hpp"
#include "jpeg/segments.hpp"
#include "npy/header.hpp"
#include "npy/image.hpp"
#include "png/decoder.hpp"
#include "png/encoder.hpp"
#include "pnm/pnm.hpp"
#include "tiff/tiff.hpp"
#include "webp/webp.hpp"

namespace onepath::image {
namespace {

using codec::float32;
using codec::uint16;
using codec::uint8;
namespace jpeg = codec::jpeg;
namespace npy = codec::npy;
namespace png = codec::png;
namespace pnm = codec::pnm;
namespace tiff = codec::tiff;
namespace webp = codec::webp;

constexpr ReadFormat read_formats[] = {
    {"JPEG", jpeg::recognizes, jpeg::open, 1.5, false},
    {"PNG", png::recognizes, png::open, 7},
    {"TIFF", tiff::recognizes, tiff::open, 3},
    {"WebP", webp::recognizes, webp::open, 7, false},
    {"PNM", pnm::recognizes, pnm::open, npy_time},
    {"NPY", npy::recognizes, npy::open, npy_time},
};

const WriteFormat write_formats[] = {
    {"PNG", {"png"}, png::encode, 3, {uint8, uint16}, {1, 2, 3, 4}},
    {.name = "JPEG",
     .extensions = {"jpg", "jpeg", "jpe", "jfif"},
     .encode = jpeg::encode,
     .time = 1,
     .types = {uint8},
     .channels = {1, 3},
     .most_pixels_a_side = jpeg::most_pixels_a_side,
     .most_exif_bytes = jpeg::most_exif_bytes,
     .is_lossless = false},
    {.name = "TIFF",
     .extensions = {"tif", "tiff"},
     .encode = tiff::encode,
     .time = 7,
     .most_channels = tiff::most_channels,
     .is_georeferenced = true},
    {.name = "WebP",
     .extensions = {"webp"},
     .encode = webp::encode,
     .time = 45,
     .types = {uint8},
     .channels = {1, 2, 3, 4},
     .most_pixels_a_side = webp::most_pixels_a_side,
     .is_lossless = false},
    {"PBM", {"pbm"}, pnm::encode_pbm, npy_time, {uint8}, {1}},
    {"PGM", {"pgm"}, pnm::encode, npy_time, {uint8, uint16}, {1}},
    {"PPM", {"ppm"}, pnm::encode, npy_time, {uint8, uint16}, {3}},
    {"PNM", {"pnm"}, pnm::encode, npy_time, {uint8, uint16}, {1, 3}},
    {"PAM", {"pam"}, pnm::encode_pam, npy_time, {uint8, uint16}},
    {"PFM", {"pfm"}, pnm::encode, npy_time, {float32}, {1, 3}},
    {"NPY", {"npy"}, npy::encode, npy_time},
};

}  // namespace

const ReadFormat* format_by_content(codec::ByteView head) {
  for (const ReadFormat& format : read_formats) {
    if (format.recognizes(head)) return &format;
  }
  return nullptr;
}

const WriteFormat& format_by_extension(const std::string& extension) {
  for (const WriteFormat& format : write_formats) {
    for (const std::string& known : format.extensions) {
      if (known == extension) return format;
    }
  }
  codec::fail("no image format has the extension '{}'", extension);
}

std::vector<std::string> all_extensions() {
  std::vector<std::string> all;
  for (const WriteFormat& format : write_formats) {
    all.insert(all.end(), format.extensions.begin(), format.extensions.end());
  }
  return all;
}

}  // namespace onepath::image
