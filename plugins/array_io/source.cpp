#include "array_io/source.hpp"

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::array {
namespace {

Shape with_reversed(Shape items, std::size_t count) {
  std::ranges::reverse(std::span(items).first(count));
  return items;
}

}  // namespace

onepath_dtype wanted_dtype(const Call& call, onepath_dtype stored) {
  const auto name = call.optional_param<std::string>("dtype");
  if (!name) return stored;
  numeric::require_convertible(stored, dtype_named(*name));
  return dtype_named(*name);
}

void add_buffer(const Plan& plan, const std::string& name, onepath_dtype dtype, const Shape& shape,
                std::size_t reversed) {
  const Output array = plan.output();
  if (shape.size() > numeric::most_axes) {
    codec::fail("the array has {} axes; the most is {}", shape.size(), numeric::most_axes);
  }
  if (array.has(name)) codec::fail("two arrays are named {}", codec::excerpt(name));
  array.add(name, dtype, with_reversed(shape, reversed));
  if (reversed < 2) return;
  array.add_view(name, array, name, shape, with_reversed(array[name].strides(), reversed));
}

numeric::View planned_buffer(const Run& run, const std::string& name, onepath_dtype dtype,
                             const Shape& shape, std::size_t reversed) {
  if (!run.output().has(name)) fail_as_changed();
  numeric::View view = numeric::View::of(run.output()[name]);
  if (view.dtype != dtype || view.shape != shape) fail_as_changed();
  view.shape = with_reversed(view.shape, reversed);
  view.strides = with_reversed(view.strides, reversed);
  if (!view.is_dense()) fail_as_changed();
  return view;
}

void fail_as_changed() { codec::fail("the file changed while it was being read"); }

}  // namespace onepath::array
