// Element types at run time: their classes, NumPy's promotion, and their C++ types.
#pragma once

#include <onepath/sdk/declaration.hpp>
#include <onepath/sdk/dtype.hpp>

#include "numeric/numbers.hpp"

namespace onepath::numeric {

constexpr bool holds_integers(onepath_dtype dtype) { return dtype >> 8 <= 1; }
constexpr bool holds_unsigned(onepath_dtype dtype) { return dtype >> 8 == 1; }
constexpr bool holds_reals(onepath_dtype dtype) { return dtype >> 8 == 2; }
constexpr bool holds_complex(onepath_dtype dtype) { return dtype >> 8 == 5; }
constexpr bool is_inexact(onepath_dtype dtype) {
  return holds_reals(dtype) || holds_complex(dtype);
}

// The type of a complex number's parts. Any other stays as it is.
constexpr onepath_dtype part_of(onepath_dtype dtype) {
  if (!holds_complex(dtype)) return dtype;
  return dtype == ONEPATH_COMPLEX64 ? ONEPATH_FLOAT32 : ONEPATH_FLOAT64;
}

// What the numerical libraries compute in: float64 for integers, and float32 for float16.
constexpr onepath_dtype working_type(onepath_dtype dtype) {
  if (dtype == ONEPATH_FLOAT16) return ONEPATH_FLOAT32;
  return is_inexact(dtype) ? dtype : ONEPATH_FLOAT64;
}

constexpr onepath_dtype complex_of(onepath_dtype dtype) {
  return part_of(working_type(dtype)) == ONEPATH_FLOAT32 ? ONEPATH_COMPLEX64 : ONEPATH_COMPLEX128;
}

onepath_dtype promoted(onepath_dtype a, onepath_dtype b);  // as numpy.promote_types

// Throws if a conversion would drop imaginary parts.
void require_convertible(onepath_dtype from, onepath_dtype to);

// An optional parameter named "dtype", which takes any type's name.
Param dtype_param(std::string doc);

template <class T>
constexpr onepath_dtype dtype_for() {
  if constexpr (is_complex<T>) {
    return complex_of(dtype_of<Part<T>>());
  } else if constexpr (is_same<T, Half>) {
    return ONEPATH_FLOAT16;
  } else {
    return dtype_of<T>();
  }
}

// Calls `body` with a zero of the C++ type. Kernels may use it too, so it trusts `dtype`.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Body>
ONEPATH_NUMERIC auto with_dtype(onepath_dtype dtype, Body body) {
  switch (dtype) {
    case ONEPATH_BOOL8: return body(bool{});
    case ONEPATH_INT8: return body(std::int8_t{});
    case ONEPATH_INT16: return body(std::int16_t{});
    case ONEPATH_INT32: return body(std::int32_t{});
    case ONEPATH_INT64: return body(std::int64_t{});
    case ONEPATH_UINT8: return body(std::uint8_t{});
    case ONEPATH_UINT16: return body(std::uint16_t{});
    case ONEPATH_UINT32: return body(std::uint32_t{});
    case ONEPATH_UINT64: return body(std::uint64_t{});
    case ONEPATH_FLOAT16: return body(Half{});
    case ONEPATH_FLOAT32: return body(float{});
    case ONEPATH_COMPLEX64: return body(Complex<float>{});
    case ONEPATH_COMPLEX128: return body(Complex<double>{});
    default: return body(double{});
  }
}

// The same for a `working_type`.
template <class Body>
auto with_working_type(onepath_dtype dtype, Body body) {
  switch (dtype) {
    case ONEPATH_FLOAT32: return body(float{});
    case ONEPATH_FLOAT64: return body(double{});
    case ONEPATH_COMPLEX64: return body(Complex<float>{});
    case ONEPATH_COMPLEX128: return body(Complex<double>{});
    default: throw Error(name_of(dtype) + " is not supported here");
  }
}

// An element whose type is known only at run time.
template <class T>
ONEPATH_NUMERIC T load_as(const void* at, onepath_dtype dtype) {
  return with_dtype(
      dtype, [at](auto zero) { return convert<T>(*static_cast<const decltype(zero)*>(at)); });
}

template <class T>
ONEPATH_NUMERIC void store_as(void* at, onepath_dtype dtype, T value) {
  with_dtype(dtype, [at, value](auto zero) {
    *static_cast<decltype(zero)*>(at) = convert<decltype(zero)>(value);
  });
}

}  // namespace onepath::numeric
