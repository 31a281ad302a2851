// The element types of arrays, and the conversions between them. NVRTC compiles this text too, so
// it includes nothing.
#ifndef ONEPATH_NUMERIC_NUMBERS_HPP
#define ONEPATH_NUMERIC_NUMBERS_HPP

#ifdef __CUDACC__
#define ONEPATH_NUMERIC __host__ __device__ __forceinline__
#else
#define ONEPATH_NUMERIC inline __attribute__((always_inline))
#endif

namespace onepath::numeric {

using Int64 = long;
using UInt64 = unsigned long;
static_assert(sizeof(Int64) == 8);

struct Half {
  unsigned short bits;
};

template <class T>
struct Complex {
  T re;
  T im;
};

template <class A, class B>
inline constexpr bool is_same = false;
template <class T>
inline constexpr bool is_same<T, T> = true;

template <class T>
inline constexpr bool is_real = is_same<T, float> || is_same<T, double>;
template <class T>
inline constexpr bool is_complex = is_same<T, Complex<float>> || is_same<T, Complex<double>>;
template <class T>
inline constexpr bool is_integer =
    !is_real<T> && !is_complex<T> && !is_same<T, Half> && !is_same<T, bool>;

template <class T>
struct PartOf {
  using Type = T;
};
template <class T>
struct PartOf<Complex<T>> {
  using Type = T;
};
template <class T>
using Part = PartOf<T>::Type;

// Of an integer type.
template <class T>
inline constexpr bool has_sign = static_cast<T>(-1) < 1;
template <class T>
inline constexpr T highest = static_cast<T>(~UInt64{0} >> (64 - 8 * sizeof(T) + has_sign<T>));
template <class T>
inline constexpr T lowest = static_cast<T>(~highest<T>);

template <class To, class From>
ONEPATH_NUMERIC To from_bits(From bits) {
  static_assert(sizeof(To) == sizeof(From));
  To value;
#ifdef __CUDACC_RTC__
  memcpy(&value, &bits, sizeof value);
#else
  __builtin_memcpy(&value, &bits, sizeof value);
#endif
  return value;
}

ONEPATH_NUMERIC float widened(Half half) {
  const unsigned size = half.bits & 0x7fffU;
  unsigned bits = (size << 13) + (size >= 0x7c00 ? 0x70000000U : 0x38000000U);
  if (size < 0x400) bits = from_bits<unsigned>(static_cast<float>(size) * 0x1p-24f);
  return from_bits<float>(bits | (half.bits & 0x8000U) << 16);
}

// Rounded once, half to even.
ONEPATH_NUMERIC Half to_half(double value) {
  const auto bits = from_bits<UInt64>(value);
  const UInt64 size = bits << 1 >> 1;
  const auto magnitude = from_bits<double>(size);
  UInt64 half = ((size + (UInt64{1} << 41) - 1 + (size >> 42 & 1)) >> 42) - (1008 << 10);
  // The sum's last place is that of the subnormal numbers.
  if (magnitude < 0x1p-14) half = from_bits<UInt64>(magnitude + 0x1p28) & 0x7ff;
  if (!(magnitude < 65520)) half = magnitude >= 65520 ? 0x7c00 : 0x7e00;
  return {static_cast<unsigned short>(half | (bits >> 48 & 0x8000))};
}

// As NumPy's astype. Where that is undefined, a float saturates, and NaN becomes 0.
template <class To, class From>
ONEPATH_NUMERIC To convert(From value) {
  if constexpr (is_same<To, From>) {
    return value;
  } else if constexpr (is_same<From, Half>) {
    return convert<To>(widened(value));
  } else if constexpr (is_complex<From> && is_complex<To>) {
    return {static_cast<Part<To>>(value.re), static_cast<Part<To>>(value.im)};
  } else if constexpr (is_complex<From> && is_same<To, bool>) {
    return value.re != 0 || value.im != 0;
  } else if constexpr (is_complex<From>) {
    return convert<To>(value.re);
  } else if constexpr (is_complex<To>) {
    return {static_cast<Part<To>>(value), 0};
  } else if constexpr (is_same<To, Half>) {
    return to_half(static_cast<double>(value));
  } else if constexpr (is_real<From> && is_integer<To>) {
    if (value >= static_cast<From>(highest<To>)) return highest<To>;
    if (value > static_cast<From>(lowest<To>)) return static_cast<To>(value);
    return value <= 0 ? lowest<To> : 0;
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is an int8
  }
}

template <class T>
ONEPATH_NUMERIC Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class T>
ONEPATH_NUMERIC Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class T>
ONEPATH_NUMERIC Complex<T> operator-(Complex<T> a) {
  return {-a.re, -a.im};
}

template <class T>
ONEPATH_NUMERIC Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T>
ONEPATH_NUMERIC Complex<T> operator*(Complex<T> a, T b) {
  return {a.re * b, a.im * b};
}

template <class T>
ONEPATH_NUMERIC Complex<T> operator/(Complex<T> a, T b) {
  return {a.re / b, a.im / b};
}

// Smith's method, which squares nothing that could overflow.
template <class T>
ONEPATH_NUMERIC Complex<T> operator/(Complex<T> a, Complex<T> b) {
  if (b.re == 0 && b.im == 0) return a / T{0};
  if ((b.re < 0 ? -b.re : b.re) >= (b.im < 0 ? -b.im : b.im)) {
    const T ratio = b.im / b.re;
    return Complex<T>{a.re + a.im * ratio, a.im - a.re * ratio} / (b.re + b.im * ratio);
  }
  const T ratio = b.re / b.im;
  return Complex<T>{a.re * ratio + a.im, a.im * ratio - a.re} / (b.im + b.re * ratio);
}

template <class T>
ONEPATH_NUMERIC bool operator==(Complex<T> a, Complex<T> b) {
  return a.re == b.re && a.im == b.im;
}

template <class T>
ONEPATH_NUMERIC T conjugate(T value) {
  if constexpr (is_complex<T>) value.im = -value.im;
  return value;
}

}  // namespace onepath::numeric

#endif
