// Any numeric column, read as scaled float64.
#pragma once

#include <onepath/sdk/points.hpp>

namespace onepath::points {

class ScaledColumn {
 public:
  explicit ScaledColumn(const Buffer& buffer)
      : data_(static_cast<const std::byte*>(buffer.data())),
        stride_(buffer.strides().at(0)),
        scale_(scale(buffer)),
        offset_(offset(buffer)),
        load_(with_real_type(buffer.dtype(), [](auto zero) { return &load<decltype(zero)>; })) {}

  double operator[](std::size_t row) const {
    return load_(data_ + static_cast<std::int64_t>(row) * stride_) * scale_ + offset_;
  }

 private:
  template <class T>
  static double load(const std::byte* at) {
    return static_cast<double>(*reinterpret_cast<const T*>(at));
  }

  const std::byte* data_;
  std::int64_t stride_;
  double scale_;
  double offset_;
  double (*load_)(const std::byte*);
};

}  // namespace onepath::points
