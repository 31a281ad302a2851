// A strided array that owns nothing. Its memory may be a device's or, in a plan, nowhere.
#pragma once

#include <onepath/sdk/array.hpp>

#include <optional>

#include "numeric/dtypes.hpp"

namespace onepath::numeric {

inline constexpr std::size_t most_axes = 64;  // as in NumPy

// One item between NumPy's square brackets.
struct Subscript {
  enum class Kind { index, slice, ellipsis, new_axis };

  Kind kind = Kind::slice;
  std::optional<std::int64_t> start{};  // or the index
  std::optional<std::int64_t> stop{};
  std::int64_t step = 1;
};

struct View {
  static View of(const Buffer& buffer);
  static View dense(void* memory, onepath_dtype dtype, Shape shape);

  bool operator==(const View&) const = default;

  std::byte* data() const { return base + offset; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

  std::size_t rank() const { return shape.size(); }
  std::size_t size() const;
  std::int64_t item_size() const { return static_cast<std::int64_t>(size_of(dtype)); }
  std::size_t bytes() const { return size() * size_of(dtype); }  // were it dense
  bool is_dense() const;

  View permuted(const std::vector<std::size_t>& order) const;  // its axis i is this one's order[i]
  View transposed() const;                                     // in the last two axes
  View narrowed(std::size_t axis, std::int64_t start, std::int64_t count) const;
  View at(std::size_t axis, std::int64_t index) const;  // without that axis
  View with_new_axis(std::size_t axis) const;
  View broadcast_to(const Shape& wider) const;  // which must be possible
  View subscripted(const std::vector<Subscript>& subscripts) const;
  std::optional<View> reshaped(const Shape& other) const;  // nothing if that takes a copy

  // The `number`th matrix of a stack, which has one in its last two axes.
  View matrix(std::size_t number) const;

  std::byte* base = nullptr;
  std::int64_t offset = 0;  // from the buffer's first element, in bytes
  onepath_dtype dtype = 0;
  Shape shape;
  Shape strides;
};

std::size_t size_of_shape(const Shape& shape);  // throws if that overflows
std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b);

// A negative one counts from the end. These throw for one that is out of range or given twice.
std::size_t axis_of(std::int64_t axis, const Shape& shape);
std::vector<std::size_t> axes_of(const std::vector<std::int64_t>& axes, const Shape& shape);

// All axes in order, but with those at the end.
std::vector<std::size_t> order_ending_with(const std::vector<std::size_t>& last, std::size_t rank);

// Rewrites views of one shape with the fewest axes, but at least one, that keep their order.
void coalesce(std::span<View> views);

}  // namespace onepath::numeric
