// CUDA's library can miss a result that is exact, such as 2 ** -4 or log10(1000), by a last place.
// A cast or a floor would then give another integer than on the CPU. These hide its functions from
// generated kernels, and get such results right. Only NVRTC compiles this text.

namespace onepath::formula::device {

// By squaring. NaN as soon as a product is rounded.
template <class T>
__device__ T exact_power(T base, int exponent) {
  const auto times = [](T a, T b) {
    return fma(a, b, -(a * b)) == 0 ? a * b : static_cast<T>(nanf(""));
  };
  T power = exponent & 1 ? base : 1;
  for (exponent >>= 1; exponent != 0; exponent >>= 1) {
    base = times(base, base);
    if (isnan(base)) return base;
    if (exponent & 1) power = times(power, base);
  }
  return power;
}

template <class T>
__device__ T pow(T base, T exponent) {
  // Below this, the error of a product could itself be rounded to zero.
  constexpr T least = sizeof(T) == 4 ? 0x1p-100 : 0x1p-960;
  if (exponent == trunc(exponent) && fabs(exponent) < 1024) {
    const T power = exact_power(base, static_cast<int>(fabs(exponent)));
    if (fabs(power) > least) return exponent < 0 ? 1 / power : power;
  }
  return ::pow(base, exponent);
}

template <class T>
__device__ T cbrt(T a) {
  const T root = ::cbrt(a);
  const T whole = rint(root);
  return exact_power(whole, 3) == a ? whole : root;
}

template <class T>
__device__ T log2(T a) {
  int exponent = 0;
  return frexp(a, &exponent) == T{0.5} ? static_cast<T>(exponent - 1) : ::log2(a);
}

template <class T>
__device__ T log10(T a) {
  const T logarithm = ::log10(a);
  const T whole = rint(logarithm);
  const bool is_near = whole > 0 && fabs(logarithm - whole) < T{0x1p-16};
  return is_near && exact_power(T{10}, static_cast<int>(whole)) == a ? whole : logarithm;
}

template <class T>
__device__ T hypot(T a, T b) {
  const T square = fma(a, a, b * b);
  return square > T{0x1p-100} && isfinite(square) ? sqrt(square) : ::hypot(a, b);
}

}  // namespace onepath::formula::device
