// Chooses the scale and offset of one coordinate, and rounds values to them.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <cmath>
#include <cstdint>

namespace onepath::points {

// As std::rint, which is a call into the C library where the processor may lack SSE4.
ONEPATH_INLINE double nearest_whole(double value) {
  constexpr double shift = 0x1.8p52;
  return std::abs(value) < 0x1p51 ? (value + shift) - shift : value;
}

class GridAxis {
 public:
  // The decimals that resolve `step`, or nearly: 1e-7 degrees will do for a centimetre.
  static int decimals_for(double step) {
    return static_cast<int>(-std::floor(std::log10(1.2 * std::abs(step))));
  }

  static double scale_of(int decimals) { return 1 / std::pow(10.0, decimals); }

  // With as many of those decimals as fit. Values are rounded before the offset is taken from them,
  // so all clouds with that scale lie on one grid.
  static GridAxis decimal(int decimals, double least, double most) {
    constexpr double round_steps = 1e6;
    for (;; --decimals) {
      GridAxis axis(scale_of(decimals), 0);
      if (axis.holds(least, most)) return axis;
      axis.first_step_ = std::round(axis.steps((least + most) / 2) / round_steps) * round_steps;
      axis.offset_ = axis.first_step_ / std::pow(10.0, decimals);
      if (axis.holds(least, most)) return axis;
    }
  }

  GridAxis(double scale, double offset) : scale_(scale), offset_(offset), origin_(offset) {}

  ONEPATH_INLINE double scale() const { return scale_; }
  ONEPATH_INLINE double offset() const { return offset_; }

  bool holds(double least, double most) const { return holds(least) && holds(most); }
  ONEPATH_INLINE std::int32_t raw(double value) const {
    return static_cast<std::int32_t>(steps(value));
  }
  ONEPATH_INLINE double value(std::int32_t steps) const { return steps * scale_ + offset_; }

 private:
  ONEPATH_INLINE double steps(double value) const {
    return nearest_whole((value - origin_) / scale_) - first_step_;
  }
  bool holds(double value) const { return steps(value) >= INT32_MIN && steps(value) <= INT32_MAX; }

  double scale_;
  double offset_;
  double origin_;
  double first_step_ = 0;
};

}  // namespace onepath::points
