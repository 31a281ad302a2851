// What a search for neighbourhoods is asked for, in the terms of its kernels.
#pragma once

#include <onepath/sdk.hpp>
#include <onepath/sdk/point_reach.hpp>

#include "features/feature.hpp"
#include "search/coordinates.hpp"
#include "search/crowding.hpp"

namespace onepath::points {

inline constexpr std::size_t most_scales = 8;

// A point at exactly the radius is a neighbour, although 0.29 / 0.01 is not exactly 29 in binary.
inline double squared_radius_in_units(double radius, double unit) {
  const double units = snapped(radius / unit);
  return std::min(units * units, 0x1p127);  // no distance is larger
}

// The k of points.features, rising. None if it has a radius.
inline std::vector<std::uint32_t> scales_of(const Call& call) {
  if (call.optional_param<double>("radius")) return {};
  auto scales = call.param<std::vector<std::uint32_t>>("k");
  std::ranges::sort(scales);
  return scales;
}

inline std::string column_name(const std::string& feature, std::span<const std::uint32_t> scales,
                               std::size_t scale) {
  return scales.size() > 1 ? feature + "_k" + std::to_string(scales[scale]) : feature;
}

struct Search {
  Search(const Value& input, std::uint32_t nearest)
      : cloud(input),
        metric(metric_of(input)),
        k(static_cast<int>(std::min(nearest, cloud.count))) {}

  // That of points.features.
  explicit Search(const Run& run)
      : Search(run.input(), scales_of(run).empty() ? 0 : scales_of(run).back()) {
    if (const auto radius = run.optional_param<double>("radius"))
      squared_radius = squared_radius_in_units(*radius, metric.unit);
  }

  bool by_radius() const { return k == 0; }

  Coordinates cloud;
  Metric metric;
  int k = 0;  // at most the number of points
  double squared_radius = 0;
};

// The nearest few of a search's k, which get features of their own.
struct Scale {
  FeatureColumns columns;
  int k;
};

struct Request : Search {
  using Search::Search;

  explicit Request(const Run& run) : Search(run) {
    const std::vector<std::uint32_t> scales = scales_of(run);
    const auto columns_at = [&](std::size_t scale) {
      FeatureColumns found{};
      for (const std::string& name : run.param<std::vector<std::string>>("features")) {
        const auto feature = std::ranges::find(feature_names, name) - feature_names.begin();
        found.of[feature] = run.output()[column_name(name, scales, scale)].as<float>();
      }
      return found;
    };
    while (smaller.size() + 1 < scales.size())
      smaller.push_back(
          {columns_at(smaller.size()), std::min(static_cast<int>(scales[smaller.size()]), k)});
    columns = columns_at(smaller.size());
  }

  std::size_t scale_count() const { return smaller.size() + 1; }
  Scale scale(std::size_t i) const { return i < smaller.size() ? smaller[i] : Scale{columns, k}; }

  FeatureColumns columns{};
  std::vector<Scale> smaller;
};

// Of the neighbourhoods of `k` points, or, if that is 0, of those within the radius.
template <int width>
void warn_of_cut_neighborhoods(const Run& run, const Tree<width>& tree, std::uint32_t k,
                               double squared_radius = 0) {
  warn_past_buffer(
      run, tree.count, [=] ONEPATH_SHARED(std::size_t place) { return tree.points[place].row; },
      [=] ONEPATH_SHARED(std::size_t place, double margin) {
        const double units = margin / tree.metric.unit;
        const double squared = units * units * (1 + 1e-6);  // the margin is off by a rounding
        if (k == 0) return squared < squared_radius;
        return !Crowding<width>(tree, static_cast<std::uint32_t>(place), squared).has_at_least(k);
      });
}

}  // namespace onepath::points
