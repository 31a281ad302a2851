// Which point each pixel shows when a cloud is seen from above, with north at the top.
#pragma once

#include <onepath/sdk.hpp>

#include <vector>

namespace onepath::points {

struct TopView {
  static constexpr std::uint32_t no_point = UINT32_MAX;

  // `size` is the longer side in pixels; without it, a pixel gets about four points.
  TopView(const Run& run, const Value& cloud, std::optional<std::uint32_t> size);

  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::vector<std::uint32_t> rows;  // of each pixel's highest point; the first of equals
};

}  // namespace onepath::points
