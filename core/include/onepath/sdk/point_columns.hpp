// Any numeric column of a cloud, read as scaled float64 on either path.
#pragma once

#include <onepath/sdk/for_each.hpp>
#include <onepath/sdk/points.hpp>

namespace onepath::points {

class ScaledColumn {
 public:
  explicit ScaledColumn(const Buffer& buffer)
      : data_(static_cast<const std::byte*>(buffer.data())),
        stride_(buffer.strides().at(0)),
        scale_(scale(buffer)),
        offset_(offset(buffer)),
        dtype_(buffer.dtype()) {
    with_real_type(dtype_, [](auto) {});
  }

  ONEPATH_INLINE double operator[](std::size_t row) const { return raw(row) * scale_ + offset_; }

  ONEPATH_INLINE double raw(std::size_t row) const {
    const std::byte* at = data_ + static_cast<std::int64_t>(row) * stride_;
    switch (dtype_) {
      case ONEPATH_INT8: return load<std::int8_t>(at);
      case ONEPATH_INT16: return load<std::int16_t>(at);
      case ONEPATH_INT32: return load<std::int32_t>(at);
      case ONEPATH_INT64: return load<std::int64_t>(at);
      case ONEPATH_UINT8: return load<std::uint8_t>(at);
      case ONEPATH_UINT16: return load<std::uint16_t>(at);
      case ONEPATH_UINT32: return load<std::uint32_t>(at);
      case ONEPATH_UINT64: return load<std::uint64_t>(at);
      case ONEPATH_FLOAT32: return load<float>(at);
      default: return load<double>(at);
    }
  }

 private:
  template <class T>
  static ONEPATH_INLINE double load(const std::byte* at) {
    return static_cast<double>(*reinterpret_cast<const T*>(at));
  }

  const std::byte* data_;
  std::int64_t stride_;
  double scale_;
  double offset_;
  onepath_dtype dtype_;
};

// Tells a tile's own points from those that it has borrowed.
class Ownership {
 public:
  static void plan(const Value& cloud) {
    if (cloud.has(borrowed_label)) cloud.read(borrowed_label);
  }

  explicit Ownership(const Value& cloud)
      : borrowed_(cloud.has(borrowed_label) ? cloud[borrowed_label].as<const std::uint8_t>()
                                            : nullptr) {}

  ONEPATH_INLINE bool is_own(std::size_t row) const {
    return borrowed_ == nullptr || borrowed_[row] == 0;
  }

 private:
  const std::uint8_t* borrowed_;
};

}  // namespace onepath::points
