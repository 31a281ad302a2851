#include "formula/complex.hpp"

#include <cmath>

namespace onepath::formula::complex {
namespace {

Pair real_like(Pair a, double value) { return {a.re.like(value), a.re.like(0)}; }
Wire is_zero(Wire a) { return equals(a, a.like(0)); }
Pair times_i(Pair a) { return {-a.im, a.re}; }
Pair over_i(Pair a) { return {a.im, -a.re}; }

Pair choose_pair(Wire condition, Pair a, Pair b) {
  return {choose(condition, a.re, b.re), choose(condition, a.im, b.im)};
}

// A factor that overflowed leaves a zero as it is.
Wire scaled(Wire part, Wire factor) { return choose(is_zero(part), part, part * factor); }

Pair whole_power(Pair base, int exponent) {
  if (exponent < 0) return reciprocal(whole_power(base, -exponent));
  if (exponent <= 1) return exponent == 0 ? real_like(base, 1) : base;
  const Pair half = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? multiply(half, half) : multiply(multiply(half, half), base);
}

}  // namespace

Pair multiply(Pair a, Pair b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

// Smith's method. Both are first turned so that the divisor's real part is its larger one.
Pair divide(Pair a, Pair b) {
  const Wire is_steep = magnitude(b.re) < magnitude(b.im);
  a = choose_pair(is_steep, over_i(a), a);
  b = choose_pair(is_steep, over_i(b), b);
  const Wire slope = choose(is_zero(b.im), b.im, b.im / b.re);
  const Wire length = b.re + b.im * slope;
  return {(a.re + a.im * slope) / length, (a.im - a.re * slope) / length};
}

Pair reciprocal(Pair a) { return divide(real_like(a, 1), a); }

Pair sign(Pair a) {
  const Wire length = modulus(a);
  return choose_pair(is_zero(length), a, {a.re / length, a.im / length});
}

// The larger part comes from a sum, and the smaller from that, so nothing cancels.
Pair sqrt(Pair a) {
  const Wire half = a.re.like(0.5);
  const Wire larger = apply(Op::square_root, magnitude(a.re) * half + modulus(a) * half);
  const Wire smaller = choose(is_zero(larger), larger, magnitude(a.im) * half / larger);
  const Pair root = choose_pair(a.re < a.re.like(0), {smaller, larger}, {larger, smaller});
  return {root.re, apply(Op::copy_sign, root.im, a.im)};
}

Pair exp(Pair a) {
  const Wire length = apply(Op::exp, a.re);
  return {apply(Op::cos, a.im) * length, scaled(apply(Op::sin, a.im), length)};
}

Pair log(Pair a) { return {apply(Op::log, modulus(a)), angle(a)}; }

Pair power(Pair base, Pair exponent) {
  constexpr double most_by_products = 100;
  const std::optional<double> real = exponent.re.constant<double>();
  if (real && exponent.im.constant<double>() == 0 && *real == std::trunc(*real) &&
      std::abs(*real) < most_by_products) {
    return whole_power(base, static_cast<int>(*real));
  }
  const Pair zero = real_like(base, 0);
  const Wire vanishes = equal(base, zero) & (zero.re < exponent.re);
  const Pair general = choose_pair(vanishes, zero, exp(multiply(exponent, log(base))));
  return choose_pair(equal(exponent, zero), real_like(base, 1), general);
}

Pair sinh(Pair a) {
  return {apply(Op::cos, a.im) * apply(Op::sinh, a.re),
          scaled(apply(Op::sin, a.im), apply(Op::cosh, a.re))};
}

Pair cosh(Pair a) {
  return {apply(Op::cos, a.im) * apply(Op::cosh, a.re),
          scaled(apply(Op::sin, a.im), apply(Op::sinh, a.re))};
}

// By the addition theorem, whose terms stay finite where sinh and cosh do not.
Pair tanh(Pair a) {
  const Pair sum{apply(Op::tanh, a.re), apply(Op::tan, a.im)};
  return divide(sum, {a.re.like(1), sum.re * sum.im});
}

Pair sin(Pair a) { return over_i(sinh(times_i(a))); }
Pair cos(Pair a) { return cosh(times_i(a)); }
Pair tan(Pair a) { return over_i(tanh(times_i(a))); }

}  // namespace onepath::formula::complex
