#include <webp/decode.h>
#include <webp/demux.h>

#include "files/fail.hpp"
#include "raster/exif.hpp"
#include "raster/samples.hpp"
#include "webp/webp.hpp"

namespace onepath::codec::webp {
namespace {

constexpr std::size_t riff_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

// libwebp reports a damaged alpha plane as a lack of memory, so that status counts as damage.
void check(VP8StatusCode status) {
  if (status == VP8_STATUS_OK) return;
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) fail("truncated: the WebP ends before its image does");
  fail("damaged WebP: libwebp cannot decode it (status {})", static_cast<int>(status));
}

class WebpDecoder : public Decoder {
 public:
  explicit WebpDecoder(const InputFile& file) : file_(file) {
    const Bytes head = file.read(0, std::min<std::uint64_t>(file.size(), 64));
    const std::uint64_t end = chunk_header_size + load<std::uint32_t>(&head[4]);
    file.require(0, end);
    WebPBitstreamFeatures features{};
    check(WebPGetFeatures(octets(head.data()), head.size(), &features));
    is_animated_ = features.has_animation != 0;
    header.raster = {uint8, static_cast<std::size_t>(features.width),
                     static_cast<std::size_t>(features.height), features.has_alpha ? 4U : 3U,
                     features.has_alpha != 0};
    read_metadata(end);
  }

  void decode(std::byte* pixels, const ParallelFor&) override {
    const Raster& raster = header.raster;
    const Bytes bytes = file_.read(0, file_.size());
    if (is_animated_) return decode_first_frame(bytes, pixels);
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) fail("libwebp is of another version than its headers");
    config.output.colorspace = raster.alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {octets(pixels), static_cast<int>(raster.row_bytes()), raster.bytes()};
    check(WebPDecode(octets(bytes.data()), bytes.size(), &config));
  }

 private:
  // libwebp's own walk of the chunks would need the whole file in memory.
  void read_metadata(std::uint64_t end) {
    for (std::uint64_t at = riff_header_size; at + chunk_header_size <= end;) {
      const Bytes chunk = file_.read(at, chunk_header_size);
      const std::uint64_t size = load<std::uint32_t>(&chunk[4]);
      at += chunk_header_size;
      if (as_text(chunk).starts_with("ICCP")) header.metadata.icc = file_.read(at, size);
      if (as_text(chunk).starts_with("EXIF")) adopt_exif(header, file_.read(at, size));
      at += size + size % 2;
    }
  }

  void decode_first_frame(ByteView bytes, std::byte* pixels) {
    const Raster& raster = header.raster;
    const WebPData data{octets(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> frames(
        WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
    WebPAnimInfo info{};
    std::uint8_t* rgba = nullptr;
    int timestamp = 0;
    if (!frames || !WebPAnimDecoderGetInfo(frames.get(), &info) ||
        info.canvas_width != raster.width || info.canvas_height != raster.height ||
        !WebPAnimDecoderGetNext(frames.get(), &rgba, &timestamp)) {
      fail("damaged WebP: libwebp cannot decode the first frame");
    }
    copy_spaced(reinterpret_cast<const std::byte*>(rgba), 4, pixels, raster.channels,
                raster.width * raster.height, raster.channels);
    if (info.frame_count > 1) {
      header.warnings.emplace_back("only the first frame of the animation was read");
    }
  }

  const InputFile& file_;
  bool is_animated_ = false;
};

}  // namespace

bool recognizes(ByteView head) {
  const std::string_view text = as_text(head);
  return text.size() >= riff_header_size && text.starts_with("RIFF") && text.substr(8, 4) == "WEBP";
}

std::unique_ptr<Decoder> open(const InputFile& file) { return std::make_unique<WebpDecoder>(file); }

}  // namespace onepath::codec::webp
