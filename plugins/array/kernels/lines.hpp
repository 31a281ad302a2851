// An array as the lines that run along some of its axes.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include "kernels/elements.hpp"

namespace onepath::array {

using Axes = std::vector<std::size_t>;

// A dense array of the shape (outer, length, inner), whose lines run along the middle axis.
struct Lines {
  // The axes are neighbours, from `first` to before `end`.
  static Lines along(const Shape& shape, std::size_t first, std::size_t end) {
    Lines lines;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      std::size_t& later = axis < end ? lines.length : lines.inner;
      (axis < first ? lines.outer : later) *= static_cast<std::size_t>(shape[axis]);
    }
    return lines;
  }

  ONEPATH_SHARED std::size_t count() const { return outer * inner; }
  ONEPATH_SHARED std::size_t size() const { return count() * length; }
  ONEPATH_SHARED std::size_t index(std::size_t line, std::size_t place) const {
    return (line / inner * length + place) * inner + line % inner;
  }
  ONEPATH_SHARED std::size_t line_of(std::size_t index) const {
    return index / inner / length * inner + index % inner;
  }
  ONEPATH_SHARED std::size_t place_of(std::size_t index) const { return index / inner % length; }

  std::size_t outer = 1;
  std::size_t length = 1;
  std::size_t inner = 1;
};

// The axes ascend.
inline bool has_lines_in_place(const View& view, const Axes& axes) {
  return view.is_dense() && (axes.empty() || axes.back() - axes.front() + 1 == axes.size());
}

struct LinedView {
  // Copies the view unless it `has_lines_in_place`.
  static LinedView of(const Run& run, const View& view, const Axes& axes) {
    if (has_lines_in_place(view, axes)) {
      const std::size_t first = axes.empty() ? 0 : axes.front();
      return {view, Lines::along(view.shape, first, first + axes.size())};
    }
    const View turned = view.permuted(numeric::order_ending_with(axes, view.rank()));
    return {as_dense(run, turned, view.dtype),
            Lines::along(turned.shape, view.rank() - axes.size(), view.rank())};
  }

  View view;
  Lines lines;
};

}  // namespace onepath::array
