// Runs of bytes, and the numbers and text in them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace onepath::codec {

static_assert(std::endian::native == std::endian::little, "values are copied, not swapped");

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void store(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

// Of at most four bytes.
inline std::uint32_t big_endian(ByteView bytes) {
  std::uint32_t value = 0;
  for (const std::byte each : bytes) value = value << 8 | std::to_integer<std::uint32_t>(each);
  return value;
}

inline void store_big_endian(std::span<std::byte> bytes, std::uint32_t value) {
  for (std::size_t i = bytes.size(); i-- > 0; value >>= 8) bytes[i] = static_cast<std::byte>(value);
}

inline std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

// The text up to the first zero, if there is one.
inline std::string_view unpadded(std::span<const char> text) {
  return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

// As C libraries spell a pointer to bytes.
inline std::uint8_t* octets(std::byte* bytes) { return reinterpret_cast<std::uint8_t*>(bytes); }
inline const std::uint8_t* octets(const std::byte* bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes);
}

void append(Bytes& bytes, ByteView more);
void append_big_endian(Bytes& bytes, std::uint32_t value, std::size_t size);

// Changes the byte order of each run of `size` bytes.
void swap_bytes(std::span<std::byte> values, std::size_t size);

// For sizes that come from a file: throws where the result would not fit a signed 64-bit number.
std::size_t checked_product(std::size_t a, std::size_t b);

}  // namespace onepath::codec
