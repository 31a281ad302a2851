// image.write
#include <onepath/sdk/registration.hpp>

#include "files/appender.hpp"
#include "files/fail.hpp"
#include "image_io/codec_terms.hpp"
#include "image_io/coded_jpeg.hpp"
#include "image_io/formats.hpp"
#include "image_io/metadata.hpp"
#include "jpeg/segments.hpp"

namespace onepath::image {
namespace {

using codec::fail;

template <class T>
bool allows(const std::vector<T>& list, const T& item) {
  return list.empty() || std::find(list.begin(), list.end(), item) != list.end();
}

std::string type_name(codec::NumberType type) { return name_of(layout_of({type, 1, 1, 1}).dtype); }

// The most that the format holds without inventing any, or else the fewest that it holds.
std::size_t nearest_channels(const WriteFormat& format, std::size_t channels) {
  const auto above = std::upper_bound(format.channels.begin(), format.channels.end(), channels);
  return above == format.channels.begin() ? *above : above[-1];
}

void check_fits(const WriteFormat& format, const codec::Raster& raster) {
  if (!allows(format.types, raster.type)) {
    fail(
        "{} cannot hold {} samples; put image.convert with dtype={} first, which takes floats as 0 "
        "to 1; or give a formula its dtype; or write .tif",
        format.name, type_name(raster.type), type_name(format.types.back()));
  }
  if (!allows(format.channels, raster.channels)) {
    const bool has_no_alpha = raster.alpha && allows(format.channels, raster.channels - 1);
    const std::string excess =
        fmt::format("{} channel{}", raster.channels, raster.channels == 1 ? "" : "s");
    fail("{} cannot hold {}; put image.convert with channels={} first, or write .{}", format.name,
         has_no_alpha ? "alpha" : excess, nearest_channels(format, raster.channels),
         raster.channels <= 4 && raster.type != codec::float32 ? "png" : "tif");
  }
  if (!format.channels.empty() && raster.channels % 2 == 0 && !raster.alpha) {
    fail(
        "{} would take the last of {} channels for alpha; write .tif, or give image.read "
        "alpha=true if it is",
        format.name, raster.channels);
  }
  if (raster.channels > format.most_channels) {
    fail("{} holds at most {} channels; write .npy", format.name, format.most_channels);
  }
  if (std::max(raster.width, raster.height) > format.most_pixels_a_side) {
    fail("{} holds at most {} pixels a side, not {} x {}; use image.resize, or write .png or .tif",
         format.name, format.most_pixels_a_side, raster.width, raster.height);
  }
}

void warn_of_losses(const Run& run, const WriteFormat& format, const codec::Metadata& metadata) {
  if (!format.is_georeferenced && (metadata.geotransform || metadata.nodata)) {
    std::string lost = metadata.geotransform ? "the georeferencing" : "the nodata value";
    if (metadata.geotransform && metadata.nodata) lost += " or the nodata value";
    run.warn(fmt::format("{} does not keep {}; .tif does", format.name, lost));
  }
  if (metadata.exif.size() > format.most_exif_bytes) {
    run.warn(fmt::format("the EXIF block is too large for {}, and was left out", format.name));
  }
}

bool is_encoded(const Call& call) {
  return asks_for_nvjpeg(call) && call.input().has(encoded_jpeg);
}

void write_encoded(const Buffer& jpeg, const codec::Metadata& metadata,
                   const codec::OutputFile& file) {
  const codec::Sink sink = appender(file);
  sink(codec::jpeg::preamble(metadata));
  sink(codec::jpeg::body_of(std::as_bytes(std::span(jpeg.as<const std::uint8_t>(), jpeg.size()))));
}

std::vector<Param> parameters() {
  return {{.name = "quality",
           .type = Type::integer,
           .doc = "For JPEG and lossy WebP.",
           .default_json = "95",
           .minimum = 1,
           .maximum = 100},
          {.name = "subsampling",
           .type = Type::string,
           .doc = "The resolution of a JPEG's colours.",
           .default_json = R"("4:2:0")",
           .choices = {"4:2:0", "4:2:2", "4:4:4"}},
          {.name = "progressive",
           .type = Type::boolean,
           .doc = "Write a progressive JPEG, which is smaller and several times slower.",
           .default_json = "false"},
          {.name = "lossless",
           .type = Type::boolean,
           .doc = "Write a lossless WebP.",
           .default_json = "false"},
          {.name = "compression",
           .type = Type::string,
           .doc = "For TIFF. All are lossless.",
           .default_json = R"("deflate")",
           .choices = {"deflate", "zstd", "lzw", "packbits", "none"}},
          {.name = "level",
           .type = Type::integer,
           .doc = "The effort for PNG, TIFF and lossless WebP: 1 is fast, and 9 small.",
           .default_json = "1",
           .minimum = 0,
           .maximum = 9},
          {.name = "strip_metadata",
           .type = Type::boolean,
           .doc = "Leave out EXIF, the colour profile, georeferencing and nodata.",
           .default_json = "false"},
          {.name = "codec",
           .type = Type::string,
           .doc = "With nvjpeg, a job on CUDA encodes JPEG on the device.",
           .default_json = R"("host")",
           .choices = {"host", "nvjpeg"}}};
}

struct Write {
  static Declaration declare() {
    return {.name = "image.write",
            .doc = "Write a PNG, JPEG, TIFF, WebP, PNM or .npy file, as the extension says.",
            .role = Role::writer,
            .inputs = {{"image", kind}},
            .params = parameters(),
            .extensions = all_extensions()};
  }

  static const char* companion(const Call& call) {
    return asks_for_nvjpeg(call) ? encoder_operator : nullptr;
  }

  static void plan(const Plan& plan) {
    const Value image = plan.input();
    const WriteFormat& format = format_by_extension(plan.extension());
    const codec::Raster raster = raster_of(image);
    check_fits(format, raster);
    const double gigabytes = static_cast<double>(raster.bytes()) * 1e-9;
    if (is_encoded(plan)) {
      image.read(encoded_jpeg);
      plan.estimate("cpu", gigabytes * npy_time / 8);  // a JPEG is about an eighth of its pixels
      return;
    }
    image.read(pixels_buffer);
    plan.estimate("cpu", gigabytes * format.time);
    if (format.is_lossless && !has_metadata(image)) {
      plan.estimate_format("npy", gigabytes * npy_time);
    }
  }

  static void run(const Run& run) {
    const Value image = run.input();
    const WriteFormat& format = format_by_extension(run.extension());
    codec::Metadata metadata;
    if (!run.param<bool>("strip_metadata")) metadata = metadata_of(image);
    warn_of_losses(run, format, metadata);
    codec::OutputFile file(run.path());
    if (is_encoded(run)) {
      write_encoded(image[encoded_jpeg], metadata, file);
    } else {
      format.encode({raster_of(image), static_cast<const std::byte*>(image[pixels_buffer].data()),
                     run.codec_threads(), settings_of(run), std::move(metadata)},
                    file);
    }
    file.close();
  }
};

ONEPATH_OPERATOR(Write);

}  // namespace
}  // namespace onepath::image
