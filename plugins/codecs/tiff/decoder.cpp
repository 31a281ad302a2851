#include "files/fail.hpp"
#include "raster/samples.hpp"
#include "tiff/colours.hpp"
#include "tiff/tags.hpp"
#include "tiff/tiff.hpp"

namespace onepath::codec::tiff {
namespace {

// Each group of bands opens the file anew, so it must be worth that.
constexpr std::size_t least_group_bytes = 2 << 20;
constexpr std::size_t most_groups = 256;

bool is_ycbcr(const Handle& tiff) {
  return tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
}

// libjpeg converts to RGB on request. Other YCbCr needs libtiff's reader of whole pictures.
bool is_jpeg_ycbcr(const Handle& tiff) {
  return is_ycbcr(tiff) && tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
         tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
}

ImageHeader& with_metadata(const Handle& tiff, Blocks& blocks, ImageHeader& header) {
  header.raster = blocks.samples;
  header.orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION);
  read_metadata(tiff, header);
  blocks.missing = header.metadata.nodata.value_or(0);
  return header;
}

class TiffDecoder : public Decoder {
 public:
  explicit TiffDecoder(const InputFile& file)
      : file_(file),
        tiff_(file),
        blocks_(tiff_),
        colours_(tiff_, blocks_, with_metadata(tiff_, blocks_, header)) {
    const auto compression = tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (!TIFFIsCODECConfigured(compression)) {
      fail("unsupported TIFF: the compression {}", compression);
    }
    if (is_ycbcr(tiff_) && (header.raster.type != uint8 || header.raster.channels != 3)) {
      fail("unsupported TIFF: YCbCr with other than three 8-bit channels");
    }
  }

  void decode(std::byte* pixels, const ParallelFor& parallel_for) override {
    if (is_ycbcr(tiff_) && !is_jpeg_ycbcr(tiff_)) {
      read_whole_picture(pixels);
    } else {
      const std::size_t band_bytes = blocks_.bands.rows_each * blocks_.samples.row_bytes();
      const std::size_t bands = blocks_.bands.count();
      const Strips groups{bands, std::max(least_group_bytes / band_bytes, bands / most_groups + 1)};
      parallel_for(groups.count(), [&](std::size_t group) {
        read_bands(groups.top(group), groups.rows(group), pixels);
      });
    }
    warn_of_other_images();
  }

 private:
  void read_bands(std::size_t first, std::size_t count, std::byte* pixels) const {
    const Handle tiff(file_);
    if (is_jpeg_ycbcr(tiff)) tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    const Strips& bands = blocks_.bands;
    Bytes buffer(colours_.is_in_place() ? 0 : bands.rows_each * blocks_.samples.row_bytes());
    for (std::size_t band = first; band < first + count; ++band) {
      std::byte* out = pixels + bands.top(band) * header.raster.row_bytes();
      std::byte* samples = colours_.is_in_place() ? out : buffer.data();
      blocks_.read_band(tiff, file_, band, samples);
      colours_.convert(samples, bands.rows(band) * header.raster.width, out);
    }
  }

  void read_whole_picture(std::byte* pixels) const {
    const Raster& raster = header.raster;
    std::vector<std::uint32_t> rgba(raster.width * raster.height);
    // Asked for the file's own orientation, it leaves the rows as they are stored.
    tiff_.check(TIFFReadRGBAImageOriented(tiff_.get(), static_cast<std::uint32_t>(raster.width),
                                          static_cast<std::uint32_t>(raster.height), rgba.data(),
                                          header.orientation, 1));
    copy_spaced(std::as_bytes(std::span(rgba)).data(), 4, pixels, 3, rgba.size(), 3);
  }

  // Overviews are no loss: they only repeat the image.
  void warn_of_other_images() {
    while (TIFFReadDirectory(tiff_.get())) {
      const auto kind = tiff_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if (kind & FILETYPE_REDUCEDIMAGE) continue;
      header.warnings.emplace_back(kind & FILETYPE_MASK ? "its separate mask was not read"
                                                        : "only the first page was read");
      return;
    }
  }

  const InputFile& file_;
  Handle tiff_;
  Blocks blocks_;
  Colours colours_;
};

}  // namespace

std::unique_ptr<Decoder> open(const InputFile& file) { return std::make_unique<TiffDecoder>(file); }

}  // namespace onepath::codec::tiff
