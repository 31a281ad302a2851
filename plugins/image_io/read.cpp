// image.read
#include <onepath/sdk/registration.hpp>

#include "files/fail.hpp"
#include "geo/world_file.hpp"
#include "image_io/codec_terms.hpp"
#include "image_io/coded_jpeg.hpp"
#include "image_io/formats.hpp"
#include "image_io/metadata.hpp"
#include "jpeg/decoder.hpp"
#include "jpeg/segments.hpp"
#include "raster/orientation.hpp"

namespace onepath::image {
namespace {

using codec::fail;

const ReadFormat& format_of(const codec::InputFile& file) {
  if (file.size() == 0) fail("the file is empty");
  const auto* format = format_by_content(file.read(0, std::min<std::uint64_t>(file.size(), 16)));
  if (format == nullptr) fail("not a JPEG, PNG, TIFF, WebP, PNM or .npy file");
  return *format;
}

// Beyond four channels, a pixel counts for more.
void check_limit(const codec::Raster& raster, std::size_t max_pixels) {
  const std::size_t quarters =
      codec::checked_product(codec::checked_product(raster.width, raster.height),
                             std::max<std::size_t>(raster.channels, 4));
  if (const std::size_t pixels = (quarters + 3) / 4; pixels > max_pixels) {
    fail("the header claims {} x {} x {}, over the limit of {} pixels; max_pixels={} allows it",
         raster.width, raster.height, raster.channels, max_pixels, pixels);
  }
}

// The file, with its header read and found acceptable.
struct Source {
  explicit Source(const Call& call)
      : file(call.path()), format(format_of(file)), decoder(format.open(file)) {
    codec::ImageHeader& header = decoder->header;
    check_limit(header.raster, call.param<std::size_t>("max_pixels"));
    layout_of(header.raster);
    if (file.size() < header.least_file_size) {
      fail("truncated: {} x {} pixels need at least {} bytes, but the file has {}",
           header.raster.width, header.raster.height, header.least_file_size, file.size());
    }
    if (const auto alpha = call.optional_param<bool>("alpha")) {
      header.raster.alpha = *alpha && header.raster.channels != 1 && header.raster.channels != 3;
    }
    is_left_coded =
        asks_for_nvjpeg(call) && format.open == codec::jpeg::open && codec::jpeg::is_baseline(file);
  }

  codec::Orientation orientation() const {
    return {decoder->header.raster, decoder->header.orientation};
  }

  std::vector<std::size_t> coded_layout() const {
    const codec::Raster& raster = decoder->header.raster;
    return {raster.width, raster.height, raster.channels,
            static_cast<std::size_t>(decoder->header.orientation)};
  }

  codec::InputFile file;
  const ReadFormat& format;
  std::unique_ptr<codec::Decoder> decoder;
  bool is_left_coded = false;  // for the companion
};

void apply_world_file(std::filesystem::path path, codec::Metadata& metadata) {
  if (metadata.geotransform) return;
  const std::string extension = path.extension();
  metadata.geotransform =
      codec::read_world_file(path.replace_extension(), extension.empty() ? "" : &extension[1]);
}

bool is_as_planned(const Source& source, const Value& image) {
  if (source.is_left_coded) {
    return image.attribute<std::vector<std::size_t>>(undecoded_jpeg) == source.coded_layout();
  }
  const Layout now = layout_of(source.orientation().upright);
  return image.has(pixels_buffer) && image[pixels_buffer].dtype() == now.dtype &&
         image[pixels_buffer].shape() == Shape{now.height, now.width, now.channels};
}

void decode(const Run& run, const Source& source, std::byte* pixels) {
  const codec::ParallelFor threads = run.codec_threads();
  if (source.decoder->header.orientation == 1) return source.decoder->decode(pixels, threads);
  auto* stored = run.scratch<std::byte>(source.decoder->header.raster.bytes());
  source.decoder->decode(stored, threads);
  turn_upright(source.orientation(), stored, pixels, threads);
}

void attach_coded(const Output& image, const codec::InputFile& file) {
  struct Owner : UndecodedJpeg {
    codec::Bytes content;
  };
  auto owner = std::make_unique<Owner>();
  owner->content = file.read(0, file.size());
  codec::jpeg::check_scan(owner->content);  // nvJPEG would make up what is missing
  owner->bytes = owner->content.data();
  owner->size = owner->content.size();
  image.attach(undecoded_jpeg, std::move(owner), file.size());
}

struct Read {
  static Declaration declare() {
    return {
        .name = "image.read",
        .doc = "Read a JPEG, PNG, TIFF, WebP, PNM or .npy file, upright and with its metadata.",
        .role = Role::reader,
        .outputs = {{"image", kind}},
        .params = {{.name = "max_pixels",
                    .type = Type::integer,
                    .doc = "Refuse a larger image. A pixel of over four channels counts for more.",
                    .default_json = "1073741824",
                    .minimum = 1,
                    .maximum = 0x1p48},
                   {.name = "alpha",
                    .type = Type::boolean,
                    .doc = "Whether the last of 2, 4 or more channels is opacity. By default, as "
                           "the file says."},
                   {.name = "codec",
                    .type = Type::string,
                    .doc = "With nvjpeg, a job on CUDA decodes baseline JPEG on the device.",
                    .default_json = R"("host")",
                    .choices = {"host", "nvjpeg"}}},
        .extensions = all_extensions()};
  }

  static bool recognizes(std::span<const std::byte> head) { return format_by_content(head); }

  static const char* companion(const Call& call) {
    return asks_for_nvjpeg(call) ? decoder_operator : nullptr;
  }

  static void plan(const Plan& plan) {
    const Source source(plan);
    codec::ImageHeader& header = source.decoder->header;
    const Layout layout = layout_of(source.orientation().upright);
    const Output image = plan.output();
    image.set_attribute("format", std::string(source.format.name));
    image.set_attribute("width", layout.width);
    image.set_attribute("height", layout.height);
    image.set_attribute("channels", layout.channels);
    apply_world_file(plan.path(), header.metadata);
    set_attributes(image, header);
    plan.count_items(header.raster.width * header.raster.height);
    if (source.is_left_coded) {
      image.set_attribute(undecoded_jpeg, source.coded_layout());
      plan.estimate("cpu", static_cast<double>(source.file.size()) * npy_time * 1e-9);
      return;
    }
    layout.add_to(image);
    if (header.orientation != 1) plan.reserve_scratch(header.raster.bytes());
    const double gigabytes = static_cast<double>(header.raster.bytes()) * 1e-9;
    plan.estimate("cpu", gigabytes * source.format.time);
    if (source.format.is_lossless && !has_metadata(image)) {
      plan.estimate_format("npy", gigabytes * npy_time);
    }
  }

  static void run(const Run& run) {
    const Source source(run);
    const Output image = run.output();
    if (!is_as_planned(source, image)) fail("the file changed while it was being read");
    if (source.is_left_coded) {
      attach_coded(image, source.file);
    } else if (void* pixels = image[pixels_buffer].data()) {
      decode(run, source, static_cast<std::byte*>(pixels));
    }
    for (const std::string& warning : source.decoder->header.warnings) run.warn(warning);
    attach_metadata(image, std::move(source.decoder->header));
  }
};

ONEPATH_OPERATOR(Read);

}  // namespace
}  // namespace onepath::image
