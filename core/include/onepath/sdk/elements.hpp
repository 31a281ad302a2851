// A buffer of any strides, as a flat row-major list, on either path.
#pragma once

#include <onepath/sdk/for_each.hpp>

namespace onepath {

template <class T>
class Elements {
 public:
  // It takes any buffer whose elements are as large as T.
  explicit Elements(const Buffer& buffer) : data_(static_cast<std::byte*>(buffer.data())) {
    if (data_ == nullptr) throw Error("the plan did not ask to read '" + buffer.name() + "'");
    if (size_of(buffer.dtype()) != sizeof(T)) {
      throw Error("'" + buffer.name() + "' is of " + name_of(buffer.dtype()));
    }
    for (std::size_t axis = buffer.shape().size(); axis-- > 0;) {
      const std::int64_t size = buffer.shape()[axis];
      const std::int64_t stride = buffer.strides()[axis];
      if (size == 1) continue;
      if (rank_ > 0 && stride == sizes_[rank_ - 1] * strides_[rank_ - 1]) {
        sizes_[rank_ - 1] *= size;
        continue;
      }
      if (rank_ == most_axes) throw Error("'" + buffer.name() + "' has too many strided axes");
      sizes_[rank_] = size;
      strides_[rank_++] = stride;
    }
  }

  ONEPATH_INLINE T& operator[](std::size_t index) const {
    auto rest = static_cast<std::int64_t>(index);
    std::byte* at = data_;
    int axis = 0;
    for (; axis + 1 < rank_; ++axis) {
      at += rest % sizes_[axis] * strides_[axis];
      rest /= sizes_[axis];
    }
    return *reinterpret_cast<T*>(at + rest * strides_[axis]);
  }

 private:
  static constexpr int most_axes = 8;

  std::byte* data_;
  // The fastest axis first, and those that follow each other in memory joined.
  int rank_ = 0;
  std::int64_t sizes_[most_axes]{};
  std::int64_t strides_[most_axes]{};
};

}  // namespace onepath
