// The instructions that all formulas come down to. Their values are bool, int64, float32 or
// float64.
#pragma once

#include <cstdint>

// X(name, the types of its operands). arithmetic.hpp defines them.
#define ONEPATH_EXACT_OPERATIONS(X) \
  X(add, numbers)                   \
  X(subtract, numbers)              \
  X(multiply, numbers)              \
  X(negate, numbers)                \
  X(absolute, numbers)              \
  X(minimum, numbers)               \
  X(maximum, numbers)               \
  X(floor_divide, numbers)          \
  X(modulo, numbers)                \
  X(truncated_modulo, numbers)      \
  X(less, numbers)                  \
  X(less_equal, numbers)            \
  X(equal, numbers)                 \
  X(not_equal, numbers)             \
  X(divide, reals)                  \
  X(square_root, reals)             \
  X(round_down, reals)              \
  X(round_up, reals)                \
  X(round_to_zero, reals)           \
  X(round_to_even, reals)           \
  X(copy_sign, reals)               \
  X(integer_power, integers)        \
  X(shift_left, integers)           \
  X(shift_right, integers)          \
  X(bit_and, bits)                  \
  X(bit_or, bits)                   \
  X(bit_xor, bits)                  \
  X(choose, all)

// X(C's name, operands, SLEEF's accuracy). They take floats, and each path has its own.
#define ONEPATH_LIBRARY_OPERATIONS(X) \
  X(sin, 1, u10)                      \
  X(cos, 1, u10)                      \
  X(tan, 1, u10)                      \
  X(asin, 1, u10)                     \
  X(acos, 1, u10)                     \
  X(atan, 1, u10)                     \
  X(sinh, 1, u10)                     \
  X(cosh, 1, u10)                     \
  X(tanh, 1, u10)                     \
  X(asinh, 1, u10)                    \
  X(acosh, 1, u10)                    \
  X(atanh, 1, u10)                    \
  X(exp, 1, u10)                      \
  X(exp2, 1, u10)                     \
  X(expm1, 1, u10)                    \
  X(log, 1, u10)                      \
  X(log2, 1, u10)                     \
  X(log10, 1, u10)                    \
  X(log1p, 1, u10)                    \
  X(cbrt, 1, u10)                     \
  X(erf, 1, u10)                      \
  X(pow, 2, u10)                      \
  X(atan2, 2, u10)                    \
  X(hypot, 2, u05)

namespace onepath::formula {

#define ONEPATH_ENUMERATOR(name, ...) name,

enum class Op : std::uint8_t {
  constant,        // `detail` holds its bytes
  load,            // an element, or its real part, of the source `detail`
  load_imaginary,  // likewise
  coordinate,      // the offset of the element in the source `detail`, which has no memory
  convert,         // to the instruction's type, which is not bool
  narrow,          // as if it were stored as the element type `detail`, and loaded again
  ONEPATH_EXACT_OPERATIONS(ONEPATH_ENUMERATOR) ONEPATH_LIBRARY_OPERATIONS(ONEPATH_ENUMERATOR)
};

#undef ONEPATH_ENUMERATOR

constexpr bool has_source(Op op) { return op >= Op::load && op <= Op::coordinate; }
constexpr bool is_from_library(Op op) { return op >= Op::sin; }

}  // namespace onepath::formula
