// Codes x and y by how far they have moved, in all point formats.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "las/coding/integer_coder.hpp"

namespace onepath::las {

// Five values in order. A new one pushes out the highest or the lowest, by the side on which the
// last one fell.
class RunningMedian {
 public:
  std::int32_t get() const { return sorted_[2]; }

  void add(std::int32_t value) {
    const std::int32_t* kept = &sorted_[drops_lowest_];
    drops_lowest_ = std::int64_t{value} >= std::int64_t{get()} + drops_lowest_;
    const auto between = [&](int i) { return std::max(kept[i], std::min(value, kept[i + 1])); };
    sorted_ = {std::min(value, kept[0]), between(0), between(1), between(2),
               std::max(value, kept[3])};
  }

 private:
  std::array<std::int32_t, 5> sorted_{};
  bool drops_lowest_ = false;
};

using Plane = std::array<std::uint32_t, 2>;  // x and y, which wrap around

class PlaneCoder {
 public:
  static constexpr std::size_t z_models = 20;

  // Points of one `kind`, below 16, are expected to move alike. `single`: the pulse has one return.
  template <class Coder>
  Plane code(Coder& coder, Plane last, Plane now, unsigned kind, bool single) {
    auto& [x_steps, y_steps] = steps_[kind];
    const std::uint32_t dx = x_.code(coder, x_steps.get(), now[0] - last[0], single);
    const std::uint32_t y_model = single + std::min(x_.magnitude() & ~1U, 20U);
    const std::uint32_t dy = y_.code(coder, y_steps.get(), now[1] - last[1], y_model);
    x_steps.add(static_cast<std::int32_t>(dx));
    y_steps.add(static_cast<std::int32_t>(dy));
    return {last[0] + dx, last[1] + dy};
  }

  // For the point just coded.
  std::uint32_t z_model(bool single) const {
    return single + std::min((x_.magnitude() + y_.magnitude()) / 2 & ~1U, 18U);
  }

 private:
  IntegerCoder x_{32, 2};
  IntegerCoder y_{32, 22};
  std::array<std::array<RunningMedian, 2>, 16> steps_;
};

// Points of one level, below 8, are expected at like heights.
inline unsigned level_of(unsigned number, unsigned returns) {
  return std::min(std::max(number, returns) - std::min(number, returns), 7U);
}

}  // namespace onepath::las
