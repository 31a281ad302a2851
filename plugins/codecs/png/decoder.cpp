#include "png/decoder.hpp"

#include <png.h>
#include <zlib.h>

#include "files/cursor.hpp"
#include "files/fail.hpp"
#include "raster/exif.hpp"

namespace onepath::codec::png {
namespace {

constexpr std::size_t best_deflate_ratio = 1032;

// The callbacks throw through libpng's frames, which own nothing: this does.
class Library {
 public:
  Library() : png(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning)) {
    if (png != nullptr) info = png_create_info_struct(png);
    if (info != nullptr) return;
    png_destroy_read_struct(&png, nullptr, nullptr);
    throw std::bad_alloc();
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png;
  png_infop info = nullptr;

 private:
  static void on_error(png_structp, const char* message) { fail("damaged PNG: {}", message); }
  static void on_warning(png_structp, const char*) {}  // about chunks that hold no pixels
};

// Some writers put the eXIf chunk after the pixels. Walking there would take a read for each few
// kilobytes, so the end of the file is searched instead, and the checksum confirms the find.
void adopt_trailing_exif(ImageHeader& header, const InputFile& file) {
  const std::uint64_t length = std::min<std::uint64_t>(file.size(), 96 << 10);
  const Bytes bytes = file.read(file.size() - length, length);
  const ByteView tail = bytes;
  const std::string_view text = as_text(tail);
  for (auto at = text.find("eXIf", 4); at != std::string_view::npos; at = text.find("eXIf", ++at)) {
    const std::size_t size = big_endian(tail.subspan(at - 4, 4));
    if (at + size + 8 > tail.size()) continue;
    if (crc32_z(0, octets(&tail[at]), size + 4) == big_endian(tail.subspan(at + size + 4, 4))) {
      return adopt_exif(header, tail.subspan(at + 4, size));
    }
  }
}

class PngDecoder : public Decoder {
 public:
  explicit PngDecoder(const InputFile& file) : cursor_(file) {
    png_set_read_fn(library_.png, &cursor_, [](png_structp png, png_bytep out, std::size_t size) {
      static_cast<Cursor*>(png_get_io_ptr(png))->take(std::as_writable_bytes(std::span(out, size)));
    });
    png_set_user_limits(library_.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_read_user_chunk_fn(library_.png, &header, on_unknown_chunk);
    png_read_info(library_.png, library_.info);
    describe_raster();
    read_metadata(file);
  }

  void decode(std::byte* pixels, const ParallelFor&) override {
    const Raster& raster = header.raster;
    png_structp png = library_.png;
    png_set_expand(png);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, library_.info);
    if (png_get_rowbytes(png, library_.info) != raster.row_bytes()) {
      fail("damaged PNG: its transparency does not suit its colour type");
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t y = 0; y < raster.height; ++y) {
        png_read_row(png, octets(pixels + y * raster.row_bytes()), nullptr);
      }
    }
    png_read_end(png, nullptr);
  }

 private:
  // Returns whether the chunk may be skipped.
  static int on_unknown_chunk(png_structp png, png_unknown_chunkp chunk) {
    if (std::memcmp(chunk->name, "acTL", 4) == 0) {
      static_cast<ImageHeader*>(png_get_user_chunk_ptr(png))->warnings = {
          "only the first frame of the animation was read"};
    }
    return chunk->name[0] >= 'a' ? 1 : 0;
  }

  void describe_raster() {
    png_structp png = library_.png;
    png_infop info = library_.info;
    const unsigned colour_type = png_get_color_type(png, info);
    const std::size_t bits = png_get_bit_depth(png, info);
    Raster& raster = header.raster;
    raster.type = bits == 16 ? uint16 : uint8;
    raster.width = png_get_image_width(png, info);
    raster.height = png_get_image_height(png, info);
    raster.alpha = (colour_type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    raster.channels = (colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1) + (raster.alpha ? 1 : 0);
    header.least_file_size = raster.width * raster.height / 8 / best_deflate_ratio * bits;
  }

  void read_metadata(const InputFile& file) {
    png_structp png = library_.png;
    png_infop info = library_.info;
    png_charp name = nullptr;
    png_bytep data = nullptr;
    png_uint_32 size = 0;
    int method = 0;
    if (png_get_iCCP(png, info, &name, &method, &data, &size) != 0) {
      append(header.metadata.icc, std::as_bytes(std::span(data, size)));
    }
    if (png_get_eXIf_1(png, info, &size, &data) != 0) {
      adopt_exif(header, std::as_bytes(std::span(data, size)));
    } else {
      adopt_trailing_exif(header, file);
    }
  }

  Cursor cursor_;
  Library library_;
};

}  // namespace

// Not the whole signature: libpng tells better what has happened to the rest.
bool recognizes(ByteView head) { return as_text(head).starts_with("\x89PNG"); }

std::unique_ptr<Decoder> open(const InputFile& file) { return std::make_unique<PngDecoder>(file); }

}  // namespace onepath::codec::png
