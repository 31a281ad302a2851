// Maps the real types to unsigned keys in the same order.
#pragma once

#include "kernels/loaders.hpp"

namespace onepath::array {

using numeric::UInt64;

ONEPATH_INLINE int key_bits(onepath_dtype dtype) {
  return dtype == ONEPATH_FLOAT16 ? 32 : 8 * static_cast<int>(size_of(dtype));
}

// The two zeros are equal, and so are all NaNs.
template <class Loader>
struct Keys {
  ONEPATH_INLINE UInt64 operator[](std::size_t index) const {
    const onepath_dtype dtype = loader.dtype();
    const int bits = key_bits(dtype);
    const UInt64 sign = UInt64{1} << (bits - 1);
    const UInt64 all = sign | (sign - 1);
    UInt64 key = 0;
    if (numeric::holds_reals(dtype)) {
      const double value = loader.template get<double>(index) + 0.0;
      if (std::isnan(value)) return is_nan_first ? 0 : all;
      key = bits == 64 ? numeric::from_bits<UInt64>(value)
                       : numeric::from_bits<std::uint32_t>(static_cast<float>(value));
      key = value < 0 ? ~key : key | sign;
    } else {
      const bool has_sign = numeric::holds_integers(dtype) && !numeric::holds_unsigned(dtype);
      key = loader.template get<UInt64>(index) + (has_sign ? sign : 0);
    }
    return (is_descending ? ~key : key) & all;
  }

  Loader loader;
  bool is_descending;
  bool is_nan_first;
};

}  // namespace onepath::array
