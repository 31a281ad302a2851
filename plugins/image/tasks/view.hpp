// The pixels of an image, or of a tile of it, as kernels see them.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <cmath>
#include <cstring>
#include <limits>

namespace onepath::image {

// The places of one axis that are in memory. Past the image's last, they go on from its first.
struct Stretch {
  ONEPATH_INLINE int count() const { return end - begin; }
  ONEPATH_INLINE int index_of(int place) const {
    return place >= begin ? place - begin : place - begin + size;
  }
  ONEPATH_INLINE bool has(int place) const { return index_of(place) < count(); }
  // Whether `length` places from `first` lie in the image, and side by side in memory.
  ONEPATH_INLINE bool holds(int first, int length) const {
    return first >= begin && first <= std::min(end, size) - length;
  }

  int begin;
  int end;
  int size;  // of the whole image
};

struct View {
  ONEPATH_INLINE std::int64_t pixel_bytes() const {
    return channels * static_cast<std::int64_t>(size_of(dtype));
  }
  ONEPATH_INLINE std::byte* row(int place) const { return data + y.index_of(place) * stride; }
  ONEPATH_INLINE std::byte* at(int column, int line) const {
    return row(line) + x.index_of(column) * pixel_bytes();
  }

  std::byte* data;
  std::int64_t stride;  // in bytes
  Stretch x;
  Stretch y;
  int channels;
  onepath_dtype dtype;
};

// The places that a task works on.
struct Box {
  Stretch x;
  Stretch y;
};

// Kernels compute in float32, which holds each of these exactly.
ONEPATH_INLINE bool is_sample_type(onepath_dtype dtype) {
  return dtype == ONEPATH_UINT8 || dtype == ONEPATH_UINT16 || dtype == ONEPATH_INT16 ||
         dtype == ONEPATH_FLOAT32;
}

// Calls `body` with a zero of the C++ type of such a sample.
template <class Body>
ONEPATH_INLINE auto with_sample_type(onepath_dtype dtype, Body body) {
  if (dtype == ONEPATH_UINT8) return body(std::uint8_t{});
  if (dtype == ONEPATH_UINT16) return body(std::uint16_t{});
  if (dtype == ONEPATH_INT16) return body(std::int16_t{});
  return body(float{});
}

// Likewise, for the types that can only be moved and converted too.
template <class Body>
ONEPATH_INLINE auto with_any_type(onepath_dtype dtype, Body body) {
  if (is_sample_type(dtype)) return with_sample_type(dtype, body);
  switch (dtype) {
    case ONEPATH_INT8: return body(std::int8_t{});
    case ONEPATH_INT32: return body(std::int32_t{});
    case ONEPATH_UINT32: return body(std::uint32_t{});
    case ONEPATH_INT64: return body(std::int64_t{});
    case ONEPATH_UINT64: return body(std::uint64_t{});
    default: return body(double{});
  }
}

// Half to even, and clamped. NaN becomes an integer type's lowest value, or the one NaN that
// both paths can agree on.
template <class T, class Real>
ONEPATH_INLINE T rounded(Real value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value) ? T{NAN} : static_cast<T>(value);
  } else {
    using Limits = std::numeric_limits<T>;
    if (value >= static_cast<Real>(Limits::max())) return Limits::max();
    return value > static_cast<Real>(Limits::min()) ? static_cast<T>(std::rint(value))
                                                    : Limits::min();
  }
}

ONEPATH_INLINE float load(const std::byte* samples, std::int64_t index, onepath_dtype dtype) {
  return with_sample_type(dtype, [=](auto zero) {
    return static_cast<float>(reinterpret_cast<const decltype(zero)*>(samples)[index]);
  });
}

template <class Real>
ONEPATH_INLINE void store(std::byte* samples, std::int64_t index, onepath_dtype dtype, Real value) {
  with_sample_type(dtype, [=](auto zero) {
    reinterpret_cast<decltype(zero)*>(samples)[index] = rounded<decltype(zero)>(value);
  });
}

// An image's nodata value. Kernels hold a missing sample as NaN.
struct Holes {
  ONEPATH_INLINE bool is_hole(float sample) const { return sample == value || std::isnan(sample); }
  ONEPATH_INLINE float read(float sample) const { return sample == value ? NAN : sample; }
  ONEPATH_INLINE float written(float result) const { return std::isnan(result) ? value : result; }
  ONEPATH_INLINE bool need_mapping() const { return !std::isnan(value); }

  float value = NAN;
};

}  // namespace onepath::image
