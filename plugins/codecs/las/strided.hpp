// Values at equal distances in memory: a field of some records, or a byte of a column.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "las/bytes.hpp"

namespace onepath::las {

struct Strided {
  static Strided over(std::span<std::byte> bytes, std::size_t stride) {
    return {bytes.data(), stride, bytes.size() / stride};
  }

  Strided from(std::size_t offset) const { return {data + offset, stride, rows}; }
  std::byte* at(std::size_t row) const { return data + row * stride; }

  template <class T>
  T get(std::size_t row, std::size_t offset = 0) const {
    return load<T>(at(row) + offset);
  }

  template <class T>
  void set(std::size_t row, T value, std::size_t offset = 0) const {
    store(at(row) + offset, value);
  }

  // These take values of `size` bytes.
  bool is_constant(std::size_t size) const {
    for (std::size_t byte = 0; byte < size; ++byte) {
      for (std::size_t row = 1; row < rows; ++row) {
        if (at(row)[byte] != data[byte]) return false;
      }
    }
    return true;
  }

  void repeat_first(std::size_t size) const {
    copy_strided(data, 0, at(1), stride, size, rows - 1);
  }

  std::byte* data;
  std::size_t stride;
  std::size_t rows;
};

}  // namespace onepath::las
