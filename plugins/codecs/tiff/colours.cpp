#include "tiff/colours.hpp"

#include <algorithm>
#include <limits>

#include "files/fail.hpp"
#include "raster/samples.hpp"

namespace onepath::codec::tiff {
namespace {

bool is_alpha(unsigned kind) {
  return kind == EXTRASAMPLE_ASSOCALPHA || kind == EXTRASAMPLE_UNASSALPHA;
}

unsigned last_extra_sample(const Handle& tiff, ImageHeader& header) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  if (!TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) || count == 0) {
    return EXTRASAMPLE_UNSPECIFIED;
  }
  if (std::any_of(kinds, kinds + count - 1, is_alpha)) {
    header.warnings.emplace_back(
        "an alpha band that is not the last is taken for an ordinary band");
  }
  return kinds[count - 1];
}

template <class T>
void unpremultiply(std::byte* pixels, std::size_t count, std::size_t channels) {
  auto* pixel = reinterpret_cast<T*>(pixels);
  for (std::size_t i = 0; i < count; ++i, pixel += channels) {
    const T alpha = pixel[channels - 1];
    for (std::size_t c = 0; c + 1 < channels && alpha != 0; ++c) {
      if constexpr (std::is_floating_point_v<T>) {
        pixel[c] /= alpha;
      } else {
        constexpr unsigned full = std::numeric_limits<T>::max();
        pixel[c] = static_cast<T>(std::min((pixel[c] * full + alpha / 2) / alpha, full));
      }
    }
  }
}

}  // namespace

Colours::Colours(const Handle& tiff, const Blocks& blocks, ImageHeader& header)
    : samples_(blocks.samples), pixels_(blocks.samples), bits_(blocks.bits) {
  const unsigned extra =
      samples_.channels > 1 ? last_extra_sample(tiff, header) : EXTRASAMPLE_UNSPECIFIED;
  pixels_.alpha = is_alpha(extra);
  is_premultiplied_ = extra == EXTRASAMPLE_ASSOCALPHA;
  const bool has_levels = samples_.type == uint8 || samples_.type == uint16;
  const unsigned photometric =
      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  std::optional<double>& nodata = header.metadata.nodata;

  if (photometric == PHOTOMETRIC_PALETTE && has_levels) {
    read_palette(tiff, header);
  } else if (photometric == PHOTOMETRIC_SEPARATED && has_levels && samples_.channels == 4) {
    model_ = Model::cmyk;
    pixels_.channels = 3;
    pixels_.alpha = is_premultiplied_ = false;
    header.metadata.icc.clear();
  } else if (photometric == PHOTOMETRIC_MINISWHITE && has_levels) {
    model_ = Model::negative;
    if (nodata) nodata = (1 << bits_) - 1 - *nodata;
  } else if (photometric > PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_YCBCR) {
    fail("unsupported TIFF: the colour model {} with {} channels; convert it to RGB", photometric,
         samples_.channels);
  }
  if (nodata && bits_ < 8) nodata = *nodata * 255 / ((1 << bits_) - 1);
  if (is_premultiplied_ && !has_levels && samples_.type != float32) {
    fail("unsupported TIFF: associated alpha with such samples");
  }
  header.raster = pixels_;
}

// The index that stands for nodata becomes transparent, since its colour may also be another's.
void Colours::read_palette(const Handle& tiff, ImageHeader& header) {
  const std::uint16_t* levels[3] = {};
  tiff.check(TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &levels[0], &levels[1], &levels[2]));
  const std::optional<double> nodata = header.metadata.nodata;
  for (std::size_t index = 0; index < std::size_t{1} << bits_; ++index) {
    for (const std::uint16_t* colour : levels) append_big_endian(palette_, colour[index] >> 8, 1);
    append_big_endian(palette_, nodata == static_cast<double>(index) ? 0 : 255, 1);
  }
  header.metadata.nodata.reset();
  header.metadata.gdal_items.clear();
  model_ = Model::palette;
  is_premultiplied_ = false;
  samples_.alpha = pixels_.alpha;
  pixels_.type = uint8;
  pixels_.alpha |= nodata.has_value();
  pixels_.channels = pixels_.alpha ? 4 : 3;
}

void Colours::look_up(const std::byte* samples, std::size_t count, std::byte* pixels) const {
  const bool is_wide = samples_.type == uint16;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t index = is_wide ? load<std::uint16_t>(samples) : load<std::uint8_t>(samples);
    std::memcpy(pixels, &palette_[index * 4], 3);
    samples += samples_.pixel_bytes();
    if (pixels_.alpha) pixels[3] = samples_.alpha ? samples[-1] : palette_[index * 4 + 3];
    pixels += pixels_.channels;
  }
}

void Colours::convert(std::byte* samples, std::size_t count, std::byte* pixels) const {
  if (model_ == Model::palette) return look_up(samples, count, pixels);
  const std::size_t size = samples_.type.size;
  const std::size_t channels = samples_.channels;
  if (bits_ < 8) stretch(samples, count * channels, 1, (1U << bits_) - 1);
  if (model_ == Model::cmyk) cmyk_to_rgb(samples, pixels, count, size, false);
  if (model_ == Model::negative) {
    const auto high_bits = static_cast<std::byte>(((1U << bits_) - 1) >> 8);
    for (std::size_t at = 0; at < count * channels * size; at += channels * size) {
      pixels[at] = ~pixels[at];
      if (size == 2) pixels[at + 1] ^= high_bits;
    }
  }
  if (!is_premultiplied_) return;
  if (size == 1) unpremultiply<std::uint8_t>(pixels, count, channels);
  if (size == 2) unpremultiply<std::uint16_t>(pixels, count, channels);
  if (size == 4) unpremultiply<float>(pixels, count, channels);
}

}  // namespace onepath::codec::tiff
