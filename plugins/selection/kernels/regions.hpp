// Marks the points in a box or in polygons. Both compare scaled float64 coordinates, as PDAL does.
#pragma once

#include "kernels/grid.hpp"

namespace onepath::selection {

struct Edge {
  double x0, y0;  // the lower end
  double x1, y1;
  std::uint64_t polygon;
};

// Equal slices of an interval. The numbering is monotonic, whatever is rounded.
struct Slices {
  double start = 0;
  double per_unit = 0;
  std::uint32_t count = 1;

  Slices() = default;
  Slices(double low, double high, std::uint32_t slices) : start(low), count(slices) {
    if (std::isfinite(slices / (high - low))) per_unit = slices / (high - low);
  }

  // `value` must lie in the interval.
  ONEPATH_INLINE std::uint32_t of(double value) const {
    const auto slice = static_cast<std::uint32_t>((value - start) * per_unit);
    return slice < count ? slice : count - 1;
  }
  ONEPATH_INLINE double middle(std::uint32_t slice) const {
    return per_unit == 0 ? start : start + (slice + 0.5) / per_unit;
  }
};

// Polygons, with a list of the edges that reach into each horizontal band of their box.
struct Outline {
  Box box;
  Slices columns;
  Slices bands;
  std::vector<Edge> edges;  // those of a polygon follow each other
  std::vector<std::uint32_t> band_starts;
  std::vector<std::uint32_t> band_edges;

  std::size_t scratch_bytes() const {
    return edges.size() * sizeof(Edge) + std::size_t{columns.count} * bands.count +
           (band_starts.size() + band_edges.size()) * sizeof(std::uint32_t) + 4096;
  }
};

// The first `axes` of the box count. Boundaries are inside.
const bool* mark_in_box(const Run& run, const Box& box, int axes, bool outside);
const bool* mark_in_outline(const Run& run, const Outline& outline, bool outside);

}  // namespace onepath::selection
