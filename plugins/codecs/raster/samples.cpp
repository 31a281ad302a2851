#include "raster/samples.hpp"

#include "files/bytes.hpp"

namespace onepath::codec {
namespace {

unsigned sample_at(const std::byte* samples, std::size_t index, std::size_t size) {
  return size == 1 ? load<std::uint8_t>(samples + index) : load<std::uint16_t>(samples + index * 2);
}

void set_sample(std::byte* samples, std::size_t index, std::size_t size, unsigned value) {
  if (size == 1) {
    samples[index] = static_cast<std::byte>(value);
  } else {
    store(samples + index * 2, static_cast<std::uint16_t>(value));
  }
}

unsigned full_scale(std::size_t size) { return size == 1 ? 0xff : 0xffff; }

}  // namespace

void copy_spaced(const std::byte* from, std::ptrdiff_t from_step, std::byte* to,
                 std::size_t to_step, std::size_t count, std::size_t size) {
  const auto copy = [&](std::size_t bytes) {
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_step, from + static_cast<std::ptrdiff_t>(i) * from_step, bytes);
    }
  };
  switch (size) {  // with a constant, memcpy is a move and not a call
    case 1: return copy(1);
    case 2: return copy(2);
    case 3: return copy(3);
    case 4: return copy(4);
    default: return copy(size);
  }
}

void unpack_bits(const std::byte* packed, std::size_t bits, std::size_t count, std::byte* out) {
  std::uint32_t window = 0;
  std::size_t held = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (; held < bits; held += 8) window = window << 8 | std::to_integer<std::uint32_t>(*packed++);
    held -= bits;
    set_sample(out, i, bits > 8 ? 2 : 1, window >> held & ((1U << bits) - 1));
  }
}

void stretch(std::byte* samples, std::size_t count, std::size_t size, unsigned maximum) {
  const unsigned full = full_scale(size);
  if (maximum == full) return;
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned scaled = std::min(sample_at(samples, i, size), maximum) * full;
    const unsigned below = scaled / maximum;
    const bool rounds_up = scaled % maximum * 2 + below % 2 > maximum;  // half to even
    set_sample(samples, i, size, below + (rounds_up ? 1 : 0));
  }
}

void widen_float16(std::byte* samples, std::size_t count) {
  for (std::size_t i = count; i-- > 0;) {
    const std::uint32_t half = load<std::uint16_t>(samples + i * 2);
    const std::uint32_t magnitude = (half & 0x7fff) << 13;
    // The product moves the exponent to float32's bias, and normalises small numbers.
    const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
    const bool is_finite = (half & 0x7c00) != 0x7c00;
    store(samples + i * 4, (half & 0x8000) << 16 | (is_finite ? finite : magnitude | 0x7f800000));
  }
}

void cmyk_to_rgb(const std::byte* cmyk, std::byte* rgb, std::size_t pixels, std::size_t size,
                 bool inverted) {
  const unsigned full = full_scale(size);
  const auto light = [&](std::size_t i) {
    return sample_at(cmyk, i, size) ^ (inverted ? 0 : full);
  };
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    for (std::size_t colour = 0; colour < 3; ++colour) {
      const unsigned product = light(pixel * 4 + colour) * light(pixel * 4 + 3);
      set_sample(rgb, pixel * 3 + colour, size, (product + full / 2) / full);
    }
  }
}

}  // namespace onepath::codec
