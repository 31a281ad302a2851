// The neighbourhoods of one leaf's points, and the features that follow from them. Compiled once
// for each Highway target.
#include "features/feature.hpp"
#include "search/simd_walk-inl.hpp"

#if defined(ONEPATH_SIMD_LEAF) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_SIMD_LEAF
#undef ONEPATH_SIMD_LEAF
#else
#define ONEPATH_SIMD_LEAF
#endif

HWY_BEFORE_NAMESPACE();
namespace onepath::points::HWY_NAMESPACE {

// One array for each member of Neighborhood, so that loops over the leaf vectorize.
struct LeafNeighborhoods {
  HWY_INLINE Neighborhood get(int i) const {
    return {count[i],
            farthest_squared[i],
            {sums[0][i], sums[1][i], sums[2][i], sums[3][i], sums[4][i], sums[5][i], sums[6][i],
             sums[7][i], sums[8][i]},
            distance_sum[i]};
  }

  HWY_INLINE void set(int i, const Neighborhood& around) {
    count[i] = around.count;
    farthest_squared[i] = around.farthest_squared;
    distance_sum[i] = around.distance_sum;
    for (int m = 0; m < moment_count; ++m) sums[m][i] = around.sums[m];
  }

  HWY_ALIGN double count[width];
  HWY_ALIGN double farthest_squared[width];
  HWY_ALIGN double sums[moment_count][width];
  HWY_ALIGN double distance_sum[width];
};

class LeafFeatures {
 public:
  // NOLINTNEXTLINE(*-member-init): the loop fills every array
  LeafFeatures(const LeafNeighborhoods& leaf, const Metric metric)
      : leaf_(leaf), unit_(metric.unit) {
    const LeafNeighborhoods local = leaf;  // cannot alias the results
    for (int i = 0; i < width; ++i) {
      const Eigen e = analyze(local.get(i), metric);
      values_[0][i] = e.e1;
      values_[1][i] = e.e2;
      values_[2][i] = e.e3;
      normals_[0][i] = e.normal.x;
      normals_[1][i] = e.normal.y;
      normals_[2][i] = e.normal.z;
    }
  }

  void store(const FeatureColumns& columns, std::span<const Point> queries) const {
    Results results;
    compute(columns, results, std::make_index_sequence<feature_count>());
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const std::uint32_t row = queries[i].row;
      for (int c = 0; c < results.count; ++c) results.columns[c][row] = results.values[c][i];
      if (columns.distance_sums != nullptr) columns.distance_sums[row] = leaf_.distance_sum[i];
    }
  }

 private:
  struct Results {
    HWY_ALIGN float values[feature_count][width];
    float* columns[feature_count];
    int count = 0;
  };

  template <std::size_t... all>
  HWY_INLINE void compute(const FeatureColumns& columns, Results& results,
                          std::index_sequence<all...>) const {
    (compute<Feature(all)>(columns.of[all], results), ...);
  }

  template <Feature feature>
  HWY_INLINE void compute(float* column, Results& results) const {
    if (column == nullptr) return;
    float* values = results.values[results.count];
    results.columns[results.count++] = column;
    for (int i = 0; i < width; ++i) {
      const Eigen e{values_[0][i],
                    values_[1][i],
                    values_[2][i],
                    {normals_[0][i], normals_[1][i], normals_[2][i]}};
      values[i] = stored_value(feature, leaf_.get(i), e, unit_);
    }
  }

  const LeafNeighborhoods& leaf_;
  double unit_;
  HWY_ALIGN double values_[3][width];
  HWY_ALIGN double normals_[3][width];
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
