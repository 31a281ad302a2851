// One number for each point, of any real type: a column, or one place of a column of arrays.
#pragma once

#include "kernels/grid.hpp"

namespace onepath::selection {

inline bool is_floating(onepath_dtype dtype) { return dtype >> 8 == ONEPATH_FLOAT32 >> 8; }
inline bool is_signed_integer(onepath_dtype dtype) { return dtype >> 8 == ONEPATH_INT8 >> 8; }

inline std::int64_t lane_count(const Buffer& column) {
  return column.shape().size() == 1 ? 1 : column.shape()[1];
}

class Lane {
 public:
  Lane() = default;

  explicit Lane(const Buffer& column, std::int64_t lane = 0, std::int64_t first_row = 0)
      : stride_(column.strides().at(0)), dtype_(column.dtype()), axis_(Axis::of(column)) {
    with_real_type(dtype_, [](auto) {});
    data_ = static_cast<std::byte*>(column.data()) + first_row * stride_ +
            lane * column.strides().back();
  }

  ONEPATH_INLINE onepath_dtype dtype() const { return dtype_; }
  ONEPATH_INLINE const Axis& axis() const { return axis_; }
  ONEPATH_INLINE double value(std::size_t row) const { return axis_.value(raw<double>(row)); }

  template <class T>
  ONEPATH_INLINE T raw(std::size_t row) const {
    switch (dtype_) {
      case ONEPATH_INT8: return static_cast<T>(at<std::int8_t>(row));
      case ONEPATH_INT16: return static_cast<T>(at<std::int16_t>(row));
      case ONEPATH_INT32: return static_cast<T>(at<std::int32_t>(row));
      case ONEPATH_INT64: return static_cast<T>(at<std::int64_t>(row));
      case ONEPATH_UINT8: return static_cast<T>(at<std::uint8_t>(row));
      case ONEPATH_UINT16: return static_cast<T>(at<std::uint16_t>(row));
      case ONEPATH_UINT32: return static_cast<T>(at<std::uint32_t>(row));
      case ONEPATH_UINT64: return static_cast<T>(at<std::uint64_t>(row));
      case ONEPATH_FLOAT32: return static_cast<T>(at<float>(row));
      default: return static_cast<T>(at<double>(row));
    }
  }

  ONEPATH_INLINE void set_floating(std::size_t row, double raw) const {
    if (dtype_ == ONEPATH_FLOAT32) {
      at<float>(row) = static_cast<float>(raw);
    } else {
      at<double>(row) = raw;
    }
  }

  // `T` must be as large as the lane's numbers.
  template <class T>
  ONEPATH_INLINE T& at(std::size_t row) const {
    return *reinterpret_cast<T*>(data_ + static_cast<std::int64_t>(row) * stride_);
  }

 private:
  std::byte* data_ = nullptr;
  std::int64_t stride_ = 0;
  onepath_dtype dtype_ = ONEPATH_UINT8;
  Axis axis_;
};

}  // namespace onepath::selection
