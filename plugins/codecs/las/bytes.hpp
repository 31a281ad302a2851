// Packed little-endian values and zero-padded text, as LAS stores them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace onepath::las {

static_assert(std::endian::native == std::endian::little, "values are copied, not swapped");

using Bytes = std::vector<std::byte>;

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// Takes values from the front of a buffer. It is called as Packer is, so that one function
// template can list a structure's members for both directions.
class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    ((values = load<T>(take(sizeof(T)))), ...);
  }

  std::span<const std::byte> rest() const { return rest_; }

 private:
  const std::byte* take(std::size_t size);  // throws at the end of the buffer

  std::span<const std::byte> rest_;
};

// Adds values to the end of a buffer.
class Packer {
 public:
  explicit Packer(Bytes& bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(const T&... values) {
    (append(std::as_bytes(std::span(&values, 1))), ...);
  }

  void append(std::span<const std::byte> more);

 private:
  Bytes& bytes_;
};

// The text up to the first zero, if there is one.
inline std::string_view unpadded(std::span<const char> text) {
  return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <std::size_t size>
std::array<char, size> padded(std::string_view text) {
  std::array<char, size> field{};
  text.copy(field.data(), size);
  return field;
}

}  // namespace onepath::las
