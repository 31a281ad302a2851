// The neighbourhoods of one leaf's points, and their features. Compiled once for each Highway
// target.
#include "features/feature.hpp"
#include "search/plain_search.hpp"
#include "search/simd_nearest-inl.hpp"

#if defined(ONEPATH_SIMD_NEIGHBORHOODS) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_SIMD_NEIGHBORHOODS
#undef ONEPATH_SIMD_NEIGHBORHOODS
#else
#define ONEPATH_SIMD_NEIGHBORHOODS
#endif

HWY_BEFORE_NAMESPACE();
namespace onepath::points::HWY_NAMESPACE {

// One array for each member of Neighborhood, so that loops over the leaf vectorize.
struct LeafNeighborhoods {
  HWY_INLINE Neighborhood get(int i) const {
    return {count[i],
            farthest_squared[i],
            {sums[0][i], sums[1][i], sums[2][i], sums[3][i], sums[4][i], sums[5][i], sums[6][i],
             sums[7][i], sums[8][i]}};
  }

  HWY_INLINE void set(int i, const Neighborhood& around) {
    count[i] = around.count;
    farthest_squared[i] = around.farthest_squared;
    for (int m = 0; m < moment_count; ++m) sums[m][i] = around.sums[m];
  }

  HWY_ALIGN double count[width];
  HWY_ALIGN double farthest_squared[width];
  HWY_ALIGN double sums[moment_count][width];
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
    store(columns, queries, std::make_index_sequence<feature_count>());
  }

 private:
  template <std::size_t... all>
  HWY_INLINE void store(const FeatureColumns& columns, std::span<const Point> queries,
                        std::index_sequence<all...>) const {
    (store<Feature(all)>(columns.of[all], queries), ...);
  }

  template <Feature feature>
  HWY_INLINE void store(float* column, std::span<const Point> queries) const {
    if (column == nullptr) return;
    float results[width];
    for (int i = 0; i < width; ++i) {
      const Eigen e{values_[0][i],
                    values_[1][i],
                    values_[2][i],
                    {normals_[0][i], normals_[1][i], normals_[2][i]}};
      results[i] = stored_value(feature, leaf_.get(i), e, unit_);
    }
    for (std::size_t i = 0; i < queries.size(); ++i) column[queries[i].row] = results[i];
  }

  const LeafNeighborhoods& leaf_;
  double unit_;
  HWY_ALIGN double values_[3][width];
  HWY_ALIGN double normals_[3][width];
};

template <int capacity>
class NearestNeighborhoods {
 public:
  NearestNeighborhoods(const CpuTree& tree, int k, bool wants_distance)
      : search_(tree, k), plain_(tree), tree_(tree), k_(k), wants_distance_(wants_distance) {}

  // Fills `lanes` entries of `leaf`, for the queries from place `first` on.
  void find(std::uint32_t first, LeafNeighborhoods& leaf) {
    search_.search(first);
    for (int lane = 0; lane < lanes; ++lane) {
      const Point& query = tree_.points[first + lane];
      leaf.set(static_cast<int>(first % width) + lane, search_.is_settled(lane)
                                                           ? from_shortlist(lane, query)
                                                           : from_exact_order(lane, query));
    }
  }

 private:
  HWY_INLINE Neighborhood from_shortlist(int lane, const Point query) const {
    Moments<std::int64_t> moments;
    for (int rank = 0; rank < k_; ++rank) moments.add(search_.neighbor(lane, rank), query);
    double farthest = 0;
    for (int rank = 0; wants_distance_ && rank < k_; ++rank) {
      farthest = larger(farthest, tree_.metric.squared(query, search_.neighbor(lane, rank)));
    }
    return moments.finish(k_, farthest);
  }

  HWY_NOINLINE Neighborhood from_exact_order(int lane, const Point& query) {
    if (!search_.is_trusted(lane))
      return sum_up<Int128>(tree_.points, query, plain_.nearest(query, k_));
    candidates_.clear();
    search_.add_candidates(lane, query, candidates_);
    std::nth_element(candidates_.begin(), candidates_.begin() + k_, candidates_.end());
    return sum_up<std::int64_t>(tree_.points, query, std::span(candidates_).first(k_));
  }

  NearestSearch<capacity> search_;
  PlainSearch<width> plain_;
  std::vector<Neighbor> candidates_;
  const CpuTree& tree_;
  int k_;
  bool wants_distance_;
};

// Measures and sums in float64, with each query in a lane. Both are exact: the distance is the
// metric's own expression, and the sums are integers below 2^53, or else the plain search is asked.
class RadiusNeighborhoods {
 public:
  RadiusNeighborhoods(const CpuTree& tree, double squared_radius)
      : plain_(tree),
        tree_(tree),
        squared_radius_(squared_radius),
        limit_(radius_limit(squared_radius)) {}

  void find(std::uint32_t first, LeafNeighborhoods& leaf) {
    leaf_ = &leaf;
    offset_ = static_cast<int>(first % width);
    for (int lane = 0; lane < lanes; ++lane) {
      leaf.set(offset_ + lane, {});
      for (int axis = 0; axis < 3; ++axis)
        queries_[axis][lane] = tree_.points[first + lane].at[axis];
    }
    Group(tree_, first).walk(*this);
    for (int lane = 0; lane < lanes; ++lane) {
      const int i = offset_ + lane;
      if (leaf.count[i] * leaf.farthest_squared[i] < 0x1p52) continue;
      const Point& query = tree_.points[first + lane];
      leaf.set(i, sum_up<Int128>(tree_.points, query, plain_.within(query, squared_radius_)));
    }
  }

  // For the walk. A node of coincident points is added in one go, however many they are.
  Floats limit() const { return hn::Set(floats, limit_); }
  bool enter(int level, std::uint32_t node) {
    const Box box = tree_.box(level, node);
    if (box.is_one_place()) {
      add({&box.low, 1}, tree_.points_under(level, node));
    } else if (level == 0) {
      add({tree_.points + std::size_t{node} * width, tree_.points_under(0, node)}, 1);
    } else {
      return true;
    }
    return false;
  }

 private:
  HWY_INLINE void add(std::span<const Point> points, double copies) {
    constexpr hn::CappedTag<double, lanes> doubles;
    using Doubles = hn::Vec<decltype(doubles)>;
    for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(doubles)) {
      const std::size_t i = offset_ + lane;
      Doubles count = hn::Load(doubles, leaf_->count + i);
      Doubles farthest = hn::Load(doubles, leaf_->farthest_squared + i);
      Doubles sums[moment_count];
      for (int m = 0; m < moment_count; ++m) sums[m] = hn::Load(doubles, leaf_->sums[m] + i);

      for (const Point& point : points) {
        Doubles apart[3];
        Doubles squared = hn::Zero(doubles);
        for (int axis = 0; axis < 3; ++axis) {
          apart[axis] =
              hn::Sub(hn::Set(doubles, point.at[axis]), hn::Load(doubles, queries_[axis] + lane));
          const Doubles units = hn::Mul(apart[axis], hn::Set(doubles, tree_.metric.step[axis]));
          squared = hn::Add(squared, hn::Mul(units, units));
        }
        const auto inside = hn::Le(squared, hn::Set(doubles, squared_radius_));
        const Doubles weight = hn::IfThenElseZero(inside, hn::Set(doubles, copies));
        count = hn::Add(count, weight);
        farthest = hn::Max(farthest, hn::IfThenElseZero(inside, squared));
        int next = 3;
        for (int a = 0; a < 3; ++a) {
          const Doubles weighted = hn::Mul(apart[a], weight);
          sums[a] = hn::Add(sums[a], weighted);
          for (int b = a; b < 3; ++b, ++next)
            sums[next] = hn::MulAdd(weighted, apart[b], sums[next]);
        }
      }

      hn::Store(count, doubles, leaf_->count + i);
      hn::Store(farthest, doubles, leaf_->farthest_squared + i);
      for (int m = 0; m < moment_count; ++m) hn::Store(sums[m], doubles, leaf_->sums[m] + i);
    }
  }

  HWY_ALIGN double queries_[3][lanes]{};
  PlainSearch<width> plain_;
  const CpuTree& tree_;
  double squared_radius_;
  float limit_;
  LeafNeighborhoods* leaf_ = nullptr;
  int offset_ = 0;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
