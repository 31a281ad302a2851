#include "numeric/dtypes.hpp"

#include <algorithm>

namespace onepath::numeric {
namespace {

constexpr int bits_of(onepath_dtype dtype) { return dtype & 0xff; }

// Of the smallest float that NumPy casts it to safely.
int float_bits_for(onepath_dtype dtype) {
  return is_inexact(dtype) ? bits_of(part_of(dtype)) : std::min(2 * bits_of(dtype), 64);
}

}  // namespace

onepath_dtype promoted(onepath_dtype a, onepath_dtype b) {
  if (a == ONEPATH_BOOL8) return b;
  if (b == ONEPATH_BOOL8) return a;
  if (is_inexact(a) || is_inexact(b)) {
    const onepath_dtype real = 0x200 + std::max(float_bits_for(a), float_bits_for(b));
    return holds_complex(a) || holds_complex(b) ? complex_of(real) : real;
  }
  if (holds_unsigned(a) == holds_unsigned(b)) return std::max(a, b);
  const int bits = std::max(bits_of(std::min(a, b)), 2 * bits_of(std::max(a, b)));
  return bits > 64 ? ONEPATH_FLOAT64 : bits;
}

void require_convertible(onepath_dtype from, onepath_dtype to) {
  if (!holds_complex(from) || holds_complex(to) || to == ONEPATH_BOOL8) return;
  throw Error(name_of(to) + " cannot hold " + name_of(from) +
              "; take real(x) or abs(x) in a formula first");
}

Param dtype_param(std::string doc) {
  Param param{.name = "dtype", .type = Type::string, .doc = std::move(doc)};
  for (const onepath_dtype dtype : all_dtypes) param.choices.push_back(name_of(dtype));
  return param;
}

}  // namespace onepath::numeric
