// Packed little-endian values and zero-padded text, as LAS stores them.
#pragma once

#include <array>

#include "files/bytes.hpp"
#include "files/strided_copy.hpp"

namespace onepath::las {

using codec::as_text;
using codec::Bytes;
using codec::ByteView;
using codec::copy_strided;
using codec::load;
using codec::store;
using codec::unpadded;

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

template <std::size_t size>
std::array<char, size> padded(std::string_view text) {
  std::array<char, size> field{};
  text.copy(field.data(), size);
  return field;
}

}  // namespace onepath::las
