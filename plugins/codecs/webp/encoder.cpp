#include <webp/encode.h>
#include <webp/mux.h>

#include "files/fail.hpp"
#include "webp/webp.hpp"

namespace onepath::codec::webp {
namespace {

// Frees what a struct on the stack has come to hold.
template <class T>
using Contents = std::unique_ptr<T, void (*)(T*)>;

void fill_picture(const Encoding& task, WebPPicture& picture) {
  const Raster& raster = task.raster;
  picture.use_argb = 1;
  picture.width = static_cast<int>(raster.width);
  picture.height = static_cast<int>(raster.height);
  if (!WebPPictureAlloc(&picture)) throw std::bad_alloc();
  const std::size_t step = raster.channels >= 3 ? 1 : 0;  // from one colour to the next
  const std::uint8_t* pixel = octets(task.pixels);
  for (std::size_t y = 0; y < raster.height; ++y) {
    std::uint32_t* row = picture.argb + y * picture.argb_stride;
    for (std::size_t x = 0; x < raster.width; ++x, pixel += raster.channels) {
      const std::uint32_t alpha = raster.channels % 2 == 0 ? pixel[raster.channels - 1] : 255;
      row[x] = alpha << 24 | pixel[0] << 16 | pixel[step] << 8 | pixel[2 * step];
    }
  }
}

void compress(const Encoding& task, WebPMemoryWriter& out) {
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) {
    fail("libwebp is of another version than its headers");
  }
  const Contents<WebPPicture> owner(&picture, WebPPictureFree);
  if (task.settings.lossless) {
    WebPConfigLosslessPreset(&config, task.settings.level);
    config.exact = 1;  // keeps the colours of transparent pixels
  } else {
    config.quality = static_cast<float>(task.settings.quality);
  }
  fill_picture(task, picture);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &out;
  if (!WebPEncode(&config, &picture)) {
    fail("libwebp cannot encode the image (status {})", static_cast<int>(picture.error_code));
  }
}

void check(WebPMuxError status) {
  if (status != WEBP_MUX_OK)
    fail("libwebp cannot add metadata (status {})", static_cast<int>(status));
}

void add_chunk(WebPMux* container, const char* name, ByteView content) {
  const WebPData data{octets(content.data()), content.size()};
  if (!content.empty()) check(WebPMuxSetChunk(container, name, &data, 0));
}

}  // namespace

void encode(const Encoding& task, const OutputFile& file) {
  WebPMemoryWriter bare;
  WebPMemoryWriterInit(&bare);
  const Contents<WebPMemoryWriter> bare_owner(&bare, WebPMemoryWriterClear);
  compress(task, bare);

  const WebPData image{bare.mem, bare.size};
  const std::unique_ptr<WebPMux, void (*)(WebPMux*)> container(WebPMuxCreate(&image, 0),
                                                               WebPMuxDelete);
  if (!container) throw std::bad_alloc();
  const bool was_grey = task.raster.channels < 3;  // and so is its profile
  if (!was_grey) add_chunk(container.get(), "ICCP", task.metadata.icc);
  add_chunk(container.get(), "EXIF", task.metadata.exif);
  WebPData whole{};
  const Contents<WebPData> whole_owner(&whole, WebPDataClear);
  check(WebPMuxAssemble(container.get(), &whole));
  file.write(0, std::as_bytes(std::span(whole.bytes, whole.size)));
}

}  // namespace onepath::codec::webp
