// Conversions of runs of samples that several formats need.
#pragma once

#include <cstddef>

namespace onepath::codec {

// Copies `count` items of `size` bytes. The steps between them are in bytes.
void copy_spaced(const std::byte* from, std::ptrdiff_t from_step, std::byte* to,
                 std::size_t to_step, std::size_t count, std::size_t size);

// Unpacks samples of 1 to 16 bits, most significant bit first, into uint8 or, above 8 bits, uint16.
void unpack_bits(const std::byte* packed, std::size_t bits, std::size_t count, std::byte* out);

// Stretches uint8 or uint16 samples from 0 to `maximum` over the range of their type.
void stretch(std::byte* samples, std::size_t count, std::size_t size, unsigned maximum);

// In place: there must be room for `count` float32.
void widen_float16(std::byte* samples, std::size_t count);

// For uint8 or uint16, with no colour management. 0 is no ink, unless `inverted`.
void cmyk_to_rgb(const std::byte* cmyk, std::byte* rgb, std::size_t pixels, std::size_t size,
                 bool inverted);

}  // namespace onepath::codec
