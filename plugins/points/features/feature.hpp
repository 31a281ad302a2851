// The features, and how each follows from a neighbourhood.
#pragma once

#include <array>
#include <cfloat>
#include <string_view>
#include <utility>

#include "features/eigen.hpp"
#include "features/moments.hpp"

namespace onepath::points {

enum Feature {
  normal_x,
  normal_y,
  normal_z,
  eigenvalue_1,
  eigenvalue_2,
  eigenvalue_3,
  curvature,
  linearity,
  planarity,
  sphericity,
  verticality,
  anisotropy,
  omnivariance,
  eigenentropy,
  eigenvalue_sum,
  neighbor_count,
  neighbor_distance,
  feature_count
};

inline constexpr std::array<const char*, feature_count> feature_names{
    "normal_x",       "normal_y",         "normal_z",     "eigenvalue_1", "eigenvalue_2",
    "eigenvalue_3",   "curvature",        "linearity",    "planarity",    "sphericity",
    "verticality",    "anisotropy",       "omnivariance", "eigenentropy", "eigenvalue_sum",
    "neighbor_count", "neighbor_distance"};

inline constexpr int default_feature_count = 10;

// The eigenvalues are those of the covariance, in square units of the metric. The query is one of
// the points, so the mean's offset is at most sqrt(count) deviations, and little cancels.
ONEPATH_INLINE Eigen analyze(const Neighborhood& around, const Metric& metric) {
  const double n = around.count;
  const double per_pair = 1 / (n * n);
  const auto entry = [&](int product, int a, int b) {
    return (n * around.sums[product] - around.sums[a] * around.sums[b]) *
           (metric.step[a] * metric.step[b] * per_pair);
  };
  return decompose({entry(3, 0, 0), entry(4, 0, 1), entry(5, 0, 2), entry(6, 1, 1), entry(7, 1, 2),
                    entry(8, 2, 2)});
}

ONEPATH_INLINE double entropy_term(double share) {
  return share > 0 ? -share * std::log(share) : 0;
}

ONEPATH_INLINE double exact_value(Feature feature, const Neighborhood& around, const Eigen& e,
                                  double unit) {
  const double sum = e.e1 + e.e2 + e.e3;
  switch (feature) {
    case normal_x: return e.normal.x;
    case normal_y: return e.normal.y;
    case normal_z: return e.normal.z;
    case eigenvalue_1: return e.e1 * unit * unit;
    case eigenvalue_2: return e.e2 * unit * unit;
    case eigenvalue_3: return e.e3 * unit * unit;
    case curvature: return e.e3 * reciprocal(sum);
    case linearity: return (e.e1 - e.e2) * reciprocal(e.e1);
    case planarity: return (e.e2 - e.e3) * reciprocal(e.e1);
    case sphericity: return e.e3 * reciprocal(e.e1);
    case verticality: return larger(1 - e.normal.z, 0);
    case anisotropy: return (e.e1 - e.e3) * reciprocal(e.e1);
    case omnivariance: return std::cbrt(e.e1 * e.e2 * e.e3) * unit * unit;
    case eigenentropy:
      return larger(entropy_term(e.e1 * reciprocal(sum)) + entropy_term(e.e2 * reciprocal(sum)) +
                        entropy_term(e.e3 * reciprocal(sum)),
                    0);
    case eigenvalue_sum: return sum * unit * unit;
    case neighbor_count: return around.count;
    default: return std::sqrt(around.farthest_squared) * unit;
  }
}

// Always finite, and never a negative zero.
ONEPATH_INLINE float stored_value(Feature feature, const Neighborhood& around, const Eigen& e,
                                  double unit) {
  const auto rounded = static_cast<float>(exact_value(feature, around, e, unit)) + 0.0F;
  return rounded < FLT_MAX ? rounded : FLT_MAX;
}

struct FeatureColumns {
  float* of[feature_count];  // null for a feature that is not wanted
  double* distance_sums;     // to the k nearest, in units; null if they are not wanted

  ONEPATH_INLINE bool wants_distance() const {
    return of[neighbor_distance] != nullptr || distance_sums != nullptr;
  }

  ONEPATH_INLINE void store(std::uint32_t row, const Neighborhood& around,
                            const Metric& metric) const {
    if (distance_sums != nullptr) distance_sums[row] = around.distance_sum;
    store(row, around, analyze(around, metric), metric.unit,
          std::make_index_sequence<feature_count>());
  }

  template <std::size_t... all>
  ONEPATH_INLINE void store(std::uint32_t row, const Neighborhood& around, const Eigen& e,
                            double unit, std::index_sequence<all...>) const {
    ((of[all] != nullptr ? void(of[all][row] = stored_value(Feature(all), around, e, unit))
                         : void()),
     ...);
  }
};

}  // namespace onepath::points
