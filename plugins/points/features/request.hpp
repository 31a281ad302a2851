// What one run of points.features is asked for, in the terms of its kernels.
#pragma once

#include <onepath/sdk.hpp>

#include "features/feature.hpp"
#include "search/coordinates.hpp"

namespace onepath::points {

// A point at exactly the radius is a neighbour, although 0.29 / 0.01 is not exactly 29 in binary.
inline double squared_radius_in_units(double radius, double unit) {
  const double units = snapped(radius / unit);
  return std::min(units * units, 0x1p127);  // no distance is larger
}

struct Search {
  explicit Search(const Run& run) : cloud(run.input()), metric(metric_of(run.input())) {
    if (const auto radius = run.optional_param<double>("radius")) {
      squared_radius = squared_radius_in_units(*radius, metric.unit);
    } else {
      k = static_cast<int>(std::min(run.param<std::uint32_t>("k"), cloud.count));
    }
  }

  bool by_radius() const { return k == 0; }

  Coordinates cloud;
  Metric metric;
  int k = 0;  // at most the number of points
  double squared_radius = 0;
};

struct Request : Search {
  explicit Request(const Run& run) : Search(run) {
    const auto wanted = run.param<std::vector<std::string>>("features");
    for (int feature = 0; feature < feature_count; ++feature) {
      const char* name = feature_names[feature];
      if (std::find(wanted.begin(), wanted.end(), name) == wanted.end()) continue;
      columns.of[feature] = run.output()[name].as<float>();
    }
  }

  FeatureColumns columns{};
};

}  // namespace onepath::points
