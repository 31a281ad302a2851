// Element types, as C++ types and by name.
#pragma once

#include <onepath/sdk/status.hpp>

#include <cstdint>
#include <string>
#include <type_traits>

namespace onepath {

template <class T>
constexpr onepath_dtype dtype_of() {
  static_assert(std::is_arithmetic_v<T>);
  if (std::is_same_v<std::remove_const_t<T>, bool>) return ONEPATH_BOOL8;
  constexpr int integer_code = std::is_signed_v<T> ? 0 : 1;
  return (std::is_floating_point_v<T> ? 2 : integer_code) * 256 + static_cast<int>(sizeof(T)) * 8;
}

constexpr std::size_t size_of(onepath_dtype dtype) { return (dtype & 0xff) / 8; }

inline std::string name_of(onepath_dtype dtype) {
  const std::string bits = std::to_string(dtype & 0xff);
  switch (dtype >> 8) {
    case 0: return "int" + bits;
    case 1: return "uint" + bits;
    case 2: return "float" + bits;
    case 5: return "complex" + bits;
    case 6: return "bool";
    default: return "type " + std::to_string(dtype);
  }
}

inline constexpr onepath_dtype all_dtypes[] = {
    ONEPATH_BOOL8,   ONEPATH_INT8,    ONEPATH_INT16,     ONEPATH_INT32,     ONEPATH_INT64,
    ONEPATH_UINT8,   ONEPATH_UINT16,  ONEPATH_UINT32,    ONEPATH_UINT64,    ONEPATH_FLOAT16,
    ONEPATH_FLOAT32, ONEPATH_FLOAT64, ONEPATH_COMPLEX64, ONEPATH_COMPLEX128};

inline onepath_dtype dtype_named(const std::string& name) {
  std::string known;
  for (const onepath_dtype dtype : all_dtypes) {
    if (name_of(dtype) == name) return dtype;
    known += (known.empty() ? "" : ", ") + name_of(dtype);
  }
  throw Error("there is no type '" + name + "'; the types are " + known);
}

// Calls `body` with a zero of the C++ type that `dtype` names.
template <class Body>
auto with_real_type(onepath_dtype dtype, Body&& body) {
  switch (dtype) {
    case ONEPATH_INT8: return body(std::int8_t{});
    case ONEPATH_INT16: return body(std::int16_t{});
    case ONEPATH_INT32: return body(std::int32_t{});
    case ONEPATH_INT64: return body(std::int64_t{});
    case ONEPATH_UINT8: return body(std::uint8_t{});
    case ONEPATH_UINT16: return body(std::uint16_t{});
    case ONEPATH_UINT32: return body(std::uint32_t{});
    case ONEPATH_UINT64: return body(std::uint64_t{});
    case ONEPATH_FLOAT32: return body(float{});
    case ONEPATH_FLOAT64: return body(double{});
    default: throw Error(name_of(dtype) + " is not supported here");
  }
}

}  // namespace onepath
