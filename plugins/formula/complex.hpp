// Complex arithmetic as instructions on the parts, so that no path needs any of its own.
#pragma once

#include "formula/builder.hpp"

namespace onepath::formula {

struct Pair {
  Wire re;
  Wire im;
};

namespace complex {

inline Pair add(Pair a, Pair b) { return {a.re + b.re, a.im + b.im}; }
inline Pair subtract(Pair a, Pair b) { return {a.re - b.re, a.im - b.im}; }
inline Pair negate(Pair a) { return {-a.re, -a.im}; }
inline Pair conjugate(Pair a) { return {a.re, -a.im}; }
inline Wire modulus(Pair a) { return apply(Op::hypot, a.re, a.im); }
inline Wire angle(Pair a) { return apply(Op::atan2, a.im, a.re); }
inline Wire equal(Pair a, Pair b) { return equals(a.re, b.re) & equals(a.im, b.im); }

Pair multiply(Pair a, Pair b);
Pair divide(Pair a, Pair b);
Pair reciprocal(Pair a);
Pair sign(Pair a);
Pair sqrt(Pair a);
Pair exp(Pair a);
Pair log(Pair a);
Pair power(Pair base, Pair exponent);
Pair sin(Pair a);
Pair cos(Pair a);
Pair tan(Pair a);
Pair sinh(Pair a);
Pair cosh(Pair a);
Pair tanh(Pair a);

}  // namespace complex
}  // namespace onepath::formula
