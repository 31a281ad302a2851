// For steps that look at a point's surroundings: whether those reach past the tile's buffer.
#pragma once

#include <onepath/sdk/point_columns.hpp>
#include <onepath/sdk/primitives.hpp>

#include <cmath>

namespace onepath::points {

// Calls is_cut(item, margin) for each of `count` items that is a point of the tile's own, and warns
// of those for which that is true. No point within `margin` of it, in the units of x and y, is
// missing from the cloud. The plan must read x and y, and call Ownership::plan.
template <class RowOf, class IsCut>
void warn_past_buffer(const Run& run, std::size_t count, RowOf row_of, IsCut is_cut) {
  const Value cloud = run.input();
  const auto reach = cloud.attribute<std::vector<double>>("reach").value_or(std::vector<double>());
  if (std::ranges::none_of(reach, [](double side) { return std::isfinite(side); })) return;
  const double sides[] = {reach.at(0), reach.at(1), reach.at(2), reach.at(3)};
  const ScaledColumn xs(cloud["x"]);
  const ScaledColumn ys(cloud["y"]);
  const Ownership ownership(cloud);
  const std::size_t cut = count_if(run, count, [=] ONEPATH_SHARED(std::size_t item) {
    const std::size_t row = row_of(item);
    const double x = xs[row];
    const double y = ys[row];
    const double margin =
        std::min(std::min(x - sides[0], sides[2] - x), std::min(y - sides[1], sides[3] - y));
    return ownership.is_own(row) && is_cut(item, margin);
  });
  run.set_result("past_buffer", cut);
  if (cut == 0) return;
  run.warn((cut == 1 ? "1 neighbourhood reaches" : std::to_string(cut) + " neighbourhoods reach") +
           " past the buffer, and may lack points; raise 'buffer' on points.read");
}

}  // namespace onepath::points
