#include "numeric/view.hpp"

#include <fmt/core.h>

#include <numeric>

namespace onepath::numeric {
namespace {

template <class T>
auto place_in(std::vector<T>& list, std::size_t index) {
  return list.begin() + static_cast<std::ptrdiff_t>(index);
}

// Python's rules: the ends count from the back if negative, and are then clamped.
View sliced(View view, std::size_t axis, const Subscript& slice) {
  const std::int64_t extent = view.shape[axis];
  const std::int64_t step = std::clamp(slice.step, -extent - 1, extent + 1);
  const std::int64_t before = step > 0 ? 0 : -1;
  const auto end_at = [&](std::optional<std::int64_t> end, std::int64_t otherwise) {
    if (!end) return otherwise;
    return std::clamp(*end < 0 ? *end + extent : *end, before, extent + before);
  };
  const std::int64_t start = end_at(slice.start, step > 0 ? 0 : extent - 1);
  const std::int64_t stop = end_at(slice.stop, step > 0 ? extent : -1);
  const std::int64_t length = step > 0 ? stop - start : start - stop;
  view = view.narrowed(axis, start, length <= 0 ? 0 : (length - 1) / std::abs(step) + 1);
  view.strides[axis] *= step;
  return view;
}

}  // namespace

View View::of(const Buffer& buffer) {
  if (std::ranges::find(all_dtypes, buffer.dtype()) == std::end(all_dtypes)) {
    throw Error(fmt::format("'{}' is of {}, which is not supported", buffer.name(),
                            name_of(buffer.dtype())));
  }
  return {static_cast<std::byte*>(buffer.data()), 0, buffer.dtype(), buffer.shape(),
          buffer.strides()};
}

View View::dense(void* memory, onepath_dtype dtype, Shape shape) {
  size_of_shape(shape);
  View view{static_cast<std::byte*>(memory), 0, dtype, std::move(shape), {}};
  view.strides.resize(view.rank());
  std::int64_t stride = view.item_size();
  for (std::size_t axis = view.rank(); axis-- > 0; stride *= view.shape[axis]) {
    view.strides[axis] = stride;
  }
  return view;
}

std::size_t View::size() const { return size_of_shape(shape); }

bool View::is_dense() const {
  std::int64_t stride = item_size();
  for (std::size_t axis = rank(); axis-- > 0; stride *= shape[axis]) {
    if (shape[axis] > 1 && strides[axis] != stride) return size() == 0;
  }
  return true;
}

View View::permuted(const std::vector<std::size_t>& order) const {
  View view = *this;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    view.shape[axis] = shape[order[axis]];
    view.strides[axis] = strides[order[axis]];
  }
  return view;
}

View View::transposed() const {
  return permuted(order_ending_with({rank() - 1, rank() - 2}, rank()));
}

// An empty view stays where it is, and so inside its buffer.
View View::narrowed(std::size_t axis, std::int64_t start, std::int64_t count) const {
  View view = *this;
  view.shape[axis] = count;
  if (view.size() > 0) view.offset += start * strides[axis];
  return view;
}

View View::at(std::size_t axis, std::int64_t index) const {
  View view = narrowed(axis, index, 1);
  view.shape.erase(place_in(view.shape, axis));
  view.strides.erase(place_in(view.strides, axis));
  return view;
}

View View::with_new_axis(std::size_t axis) const {
  View view = *this;
  view.shape.insert(place_in(view.shape, axis), 1);
  view.strides.insert(place_in(view.strides, axis), 0);
  return view;
}

View View::broadcast_to(const Shape& wider) const {
  View view{base, offset, dtype, wider, Shape(wider.size(), 0)};
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    if (shape[axis] != 1) view.strides[wider.size() - rank() + axis] = strides[axis];
  }
  return view;
}

View View::subscripted(const std::vector<Subscript>& subscripts) const {
  using Kind = Subscript::Kind;
  const auto taken =
      static_cast<std::size_t>(std::ranges::count(subscripts, Kind::index, &Subscript::kind) +
                               std::ranges::count(subscripts, Kind::slice, &Subscript::kind));
  if (taken > rank()) {
    throw Error(
        fmt::format("{} indices are too many for the shape {}", taken, array::shape_text(shape)));
  }
  View view = *this;
  std::size_t axis = 0;
  for (const Subscript& item : subscripts) {
    if (item.kind == Kind::ellipsis) axis += rank() - taken;
    if (item.kind == Kind::new_axis) view = view.with_new_axis(axis++);
    if (item.kind == Kind::slice) view = sliced(view, axis++, item);
    if (item.kind != Kind::index) continue;
    const std::int64_t extent = view.shape[axis];
    if (*item.start < -extent || *item.start >= extent) {
      throw Error(fmt::format("the index {} is out of range for an axis of {}, in the shape {}",
                              *item.start, extent, array::shape_text(shape)));
    }
    view = view.at(axis, *item.start < 0 ? *item.start + extent : *item.start);
  }
  size_of_shape(view.shape);
  return view;
}

// Each evenly spaced run of elements must be cut into whole axes of the other shape.
std::optional<View> View::reshaped(const Shape& other) const {
  View view = dense(base, dtype, other);
  view.offset = offset;
  if (size() == 0) return view;
  View runs = *this;
  coalesce({&runs, 1});
  std::size_t axis = other.size();
  for (std::size_t run = runs.rank(); run-- > 0;) {
    std::int64_t covered = 1;
    while (covered < runs.shape[run]) {
      view.strides[--axis] = runs.strides[run] * covered;
      covered *= other[axis];
    }
    if (covered != runs.shape[run]) return std::nullopt;
  }
  return view;
}

View View::matrix(std::size_t number) const {
  View view = *this;
  auto rest = static_cast<std::int64_t>(number);
  for (std::size_t axis = rank() - 2; axis-- > 0; rest /= shape[axis]) {
    view = view.at(axis, rest % shape[axis]);
  }
  return view;
}

// The limit leaves room for the size in bytes of the widest type.
std::size_t size_of_shape(const Shape& shape) {
  if (shape.size() > most_axes) throw Error(fmt::format("an array has over {} axes", most_axes));
  std::int64_t size = 1;
  for (const std::int64_t extent : shape) {
    if (extent != 0 && (__builtin_mul_overflow(size, extent, &size) || size > INT64_MAX / 16)) {
      throw Error("the size of the shape " + array::shape_text(shape) + " overflows");
    }
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : static_cast<std::size_t>(size);
}

std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcast_shape(b, a);
  Shape shape = a;
  for (std::size_t axis = 0; axis < b.size(); ++axis) {
    std::int64_t& extent = shape[a.size() - b.size() + axis];
    if (extent == 1) extent = b[axis];
    if (b[axis] != 1 && b[axis] != extent) return std::nullopt;
  }
  return shape;
}

std::size_t axis_of(std::int64_t axis, const Shape& shape) {
  const auto rank = static_cast<std::int64_t>(shape.size());
  if (axis < -rank || axis >= rank) {
    throw Error(fmt::format("the shape {} has no axis {}", array::shape_text(shape), axis));
  }
  return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

std::vector<std::size_t> axes_of(const std::vector<std::int64_t>& axes, const Shape& shape) {
  std::vector<std::size_t> found;
  for (const std::int64_t axis : axes) {
    found.push_back(axis_of(axis, shape));
    if (std::ranges::count(found, found.back()) > 1) {
      throw Error(fmt::format("the axis {} is given twice", found.back()));
    }
  }
  return found;
}

std::vector<std::size_t> order_ending_with(const std::vector<std::size_t>& last, std::size_t rank) {
  std::vector<std::size_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t axis) { return std::ranges::count(last, axis) > 0; });
  order.insert(order.end(), last.begin(), last.end());
  return order;
}

void coalesce(std::span<View> views) {
  const Shape shape = views[0].shape;
  Shape merged;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const bool continues = !merged.empty() && std::ranges::all_of(views, [&](const View& view) {
      return view.strides[merged.size() - 1] == view.strides[axis] * shape[axis];
    });
    if (!continues) merged.push_back(1);
    merged.back() *= shape[axis];
    for (View& view : views) view.strides[merged.size() - 1] = view.strides[axis];
  }
  for (View& view : views) {
    view.shape = merged.empty() ? Shape{1} : merged;
    view.strides.resize(merged.size());
    if (merged.empty()) view.strides = {view.item_size()};
  }
}

}  // namespace onepath::numeric
