// The operations that have one right answer. The CPU's loops and NVRTC both compile this text.
// Integers wrap, and nothing traps.
#ifndef ONEPATH_FORMULA_ARITHMETIC_HPP
#define ONEPATH_FORMULA_ARITHMETIC_HPP

#include "numeric/numbers.hpp"

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

namespace onepath::formula::arithmetic {

#ifndef __CUDACC_RTC__
using std::ceil, std::copysign, std::fabs, std::floor, std::fmod, std::isnan, std::rint, std::sqrt,
    std::trunc;
#endif
using numeric::Int64, numeric::is_real, numeric::UInt64;

// Signed overflow is undefined, and unsigned is not.
template <class T>
ONEPATH_NUMERIC auto wrapping(T a) {
  if constexpr (is_real<T>) {
    return a;
  } else {
    return static_cast<UInt64>(a);
  }
}

template <class T>
ONEPATH_NUMERIC bool is_nan(T a) {
  if constexpr (is_real<T>) {
    return isnan(a);
  } else {
    return false;
  }
}

// clang-format off
template <class T> ONEPATH_NUMERIC T add(T a, T b) { return wrapping(a) + wrapping(b); }
template <class T> ONEPATH_NUMERIC T subtract(T a, T b) { return wrapping(a) - wrapping(b); }
template <class T> ONEPATH_NUMERIC T multiply(T a, T b) { return wrapping(a) * wrapping(b); }
template <class T> ONEPATH_NUMERIC T negate(T a) { return -wrapping(a); }
template <class T> ONEPATH_NUMERIC T minimum(T a, T b) { return a < b || is_nan(a) ? a : b; }
template <class T> ONEPATH_NUMERIC T maximum(T a, T b) { return a > b || is_nan(a) ? a : b; }
template <class T> ONEPATH_NUMERIC T choose(bool first, T a, T b) { return first ? a : b; }

template <class T> ONEPATH_NUMERIC bool less(T a, T b) { return a < b; }
template <class T> ONEPATH_NUMERIC bool less_equal(T a, T b) { return a <= b; }
template <class T> ONEPATH_NUMERIC bool equal(T a, T b) { return a == b; }
template <class T> ONEPATH_NUMERIC bool not_equal(T a, T b) { return a != b; }

template <class T> ONEPATH_NUMERIC T divide(T a, T b) { return a / b; }
template <class T> ONEPATH_NUMERIC T square_root(T a) { return sqrt(a); }
template <class T> ONEPATH_NUMERIC T round_down(T a) { return floor(a); }
template <class T> ONEPATH_NUMERIC T round_up(T a) { return ceil(a); }
template <class T> ONEPATH_NUMERIC T round_to_zero(T a) { return trunc(a); }
template <class T> ONEPATH_NUMERIC T round_to_even(T a) { return rint(a); }
template <class T> ONEPATH_NUMERIC T copy_sign(T a, T b) { return copysign(a, b); }

template <class T> ONEPATH_NUMERIC T bit_and(T a, T b) { return a & b; }
template <class T> ONEPATH_NUMERIC T bit_or(T a, T b) { return a | b; }
template <class T> ONEPATH_NUMERIC T bit_xor(T a, T b) { return a ^ b; }
// clang-format on

template <class T>
ONEPATH_NUMERIC T absolute(T a) {
  if constexpr (is_real<T>) {
    return fabs(a);
  } else {
    return a < 0 ? negate(a) : a;
  }
}

// With the sign of a.
template <class T>
ONEPATH_NUMERIC T truncated_modulo(T a, T b) {
  if constexpr (is_real<T>) {
    return fmod(a, b);
  } else {
    return b == 0 || b == -1 ? 0 : a % b;
  }
}

// With the sign of b.
template <class T>
ONEPATH_NUMERIC T modulo(T a, T b) {
  const T rest = truncated_modulo(a, b);
  if constexpr (is_real<T>) {
    if (rest == 0) return copysign(rest, b);
  }
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// It agrees with `modulo`, which floor(a / b) would not: 1 // 0.1 is 9.
template <class T>
ONEPATH_NUMERIC T floor_divide(T a, T b) {
  const T rest = truncated_modulo(a, b);
  const T excess = rest != 0 && (rest < 0) != (b < 0) ? 1 : 0;
  if constexpr (is_real<T>) {
    if (b == 0) return a / b;
    const T nearly_whole = (a - rest) / b - excess;
    if (nearly_whole == 0) return copysign(nearly_whole, a / b);
    const T below = floor(nearly_whole);
    return nearly_whole - below > T{0.5} ? below + 1 : below;
  } else {
    if (b == 0) return 0;
    return b == -1 ? negate(a) : a / b - excess;
  }
}

// A negative exponent gives the whole part of the true power.
template <class T>
ONEPATH_NUMERIC T integer_power(T base, T exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  T power = 1;
  for (UInt64 bits = exponent; bits != 0; bits >>= 1) {
    if (bits & 1) power = multiply(power, base);
    base = multiply(base, base);
  }
  return power;
}

template <class T>
ONEPATH_NUMERIC T shift_left(T a, T bits) {
  return wrapping(bits) < 64 ? wrapping(a) << bits : 0;
}

template <class T>
ONEPATH_NUMERIC T shift_right(T a, T bits) {
  return a >> (wrapping(bits) < 64 ? bits : 63);
}

}  // namespace onepath::formula::arithmetic

#endif
