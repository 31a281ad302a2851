// Converts runs of numbers whose types are known only at run time.
#pragma once

#include "files/bytes.hpp"
#include "numeric/conversion.hpp"

namespace onepath::points {

inline void convert_dense(const void* from, onepath_dtype from_type, void* to,
                          onepath_dtype to_type, std::size_t count) {
  numeric::converter(from_type, to_type)(
      static_cast<const std::byte*>(from), static_cast<std::int64_t>(size_of(from_type)),
      static_cast<std::byte*>(to), static_cast<std::int64_t>(size_of(to_type)),
      static_cast<std::int64_t>(count));
}

inline void apply_scale(std::span<std::byte> float64s, double scale, double offset) {
  for (std::size_t at = 0; at < float64s.size(); at += sizeof(double)) {
    codec::store(&float64s[at], codec::load<double>(&float64s[at]) * scale + offset);
  }
}

}  // namespace onepath::points
