// Finds and sums up the neighbourhoods of one vector of queries. Compiled once for each Highway
// target.
#include "features/simd_leaf-inl.hpp"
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

inline constexpr hn::CappedTag<double, lanes> doubles;
inline constexpr int double_lanes = static_cast<int>(hn::MaxLanes(doubles));
using Doubles = hn::Vec<decltype(doubles)>;

// A Neighborhood in each lane. Its float64 sums are exact as long as they stay below 2^53.
class LaneSums {
 public:
  HWY_INLINE LaneSums() {
    for (Doubles& sum : sums_) sum = hn::Zero(doubles);
  }

  HWY_INLINE LaneSums(const LeafNeighborhoods& leaf, int first)
      : count_(hn::Load(doubles, leaf.count + first)),
        farthest_(hn::Load(doubles, leaf.farthest_squared + first)) {
    for (int m = 0; m < moment_count; ++m) sums_[m] = hn::Load(doubles, leaf.sums[m] + first);
  }

  HWY_INLINE void store(LeafNeighborhoods& leaf, int first) const {
    hn::Store(count_, doubles, leaf.count + first);
    hn::Store(farthest_, doubles, leaf.farthest_squared + first);
    for (int m = 0; m < moment_count; ++m) hn::Store(sums_[m], doubles, leaf.sums[m] + first);
  }

  HWY_INLINE void add(const Doubles (&apart)[3], Doubles copies) {
    count_ = hn::Add(count_, copies);
    int next = 3;
    for (int a = 0; a < 3; ++a) {
      const Doubles weighted = hn::Mul(apart[a], copies);
      sums_[a] = hn::Add(sums_[a], weighted);
      for (int b = a; b < 3; ++b, ++next) sums_[next] = hn::MulAdd(weighted, apart[b], sums_[next]);
    }
  }

  HWY_INLINE void reach(Doubles squared) { farthest_ = hn::Max(farthest_, squared); }

  // Metric::squared, for a vector.
  static HWY_INLINE Doubles squared(const Doubles (&apart)[3], const Metric& metric) {
    const Doubles x = hn::Mul(apart[0], hn::Set(doubles, metric.step[0]));
    const Doubles y = hn::Mul(apart[1], hn::Set(doubles, metric.step[1]));
    const Doubles z = hn::Mul(apart[2], hn::Set(doubles, metric.step[2]));
    return hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
  }

  // Judged from the sums of squares, which bound all the others.
  static HWY_INLINE bool is_exact(const LeafNeighborhoods& leaf, int i) {
    return leaf.sums[3][i] + leaf.sums[6][i] + leaf.sums[8][i] < 0x1p50;
  }

 private:
  Doubles count_ = hn::Zero(doubles);
  Doubles farthest_ = hn::Zero(doubles);
  Doubles sums_[moment_count];
};

template <int capacity>
class NearestNeighborhoods {
 public:
  // NOLINTNEXTLINE(*-member-init): the members are written before they are read
  NearestNeighborhoods(const CpuTree& tree, int k, bool wants_distance)
      : search_(tree, k), plain_(tree), tree_(tree), k_(k), wants_distance_(wants_distance) {}

  // Fills `lanes` entries of `leaf`, for the queries from place `first` on.
  void find(std::uint32_t first, LeafNeighborhoods& leaf) {
    const auto offset = static_cast<int>(first % width);
    search_.search(first);
    search_.copy_shortlists(members_);
    for (int lane = 0; lane < lanes; lane += double_lanes) {
      sum_members(tree_.points + first, lane).store(leaf, offset + lane);
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const Point& query = tree_.points[first + lane];
      const auto is_exact = [&] {
        return search_.is_trusted(lane) && LaneSums::is_exact(leaf, offset + lane);
      };
      if (!search_.is_settled(lane) && is_exact()) {
        settle(search_.contest(lane, query), query, leaf, offset + lane);
      }
      if (!is_exact())
        leaf.set(offset + lane, sum_up(tree_.points, query, plain_.nearest(query, k_)));
    }
  }

 private:
  HWY_INLINE LaneSums sum_members(const Point* queries, int lane) const {
    using FewPoints = PointsOf<hn::Rebind<std::int32_t, decltype(doubles)>>;
    const auto query = FewPoints::load(queries + lane);
    LaneSums sums;
    for (int rank = 0; rank < k_; ++rank) {
      const auto member = FewPoints::load(members_[rank] + lane);
      Doubles apart[3];
      for (int axis = 0; axis < 3; ++axis)
        apart[axis] = hn::PromoteTo(doubles, hn::Sub(member.at[axis], query.at[axis]));
      sums.add(apart, hn::Set(doubles, 1));
      if (wants_distance_) sums.reach(LaneSums::squared(apart, tree_.metric));
    }
    return sums;
  }

  // Exchanges the contested points of a shortlist for the true ones, in the sums of entry `i`.
  // NOLINTNEXTLINE(readability-redundant-typename): Clang before 16 needs it
  void settle(typename NearestSearch<capacity>::Contest contest, const Point& query,
              LeafNeighborhoods& leaf, int i) const {
    const std::span<Neighbor> places = contest.points.first(contest.listed);
    Moments<double> change;
    for (const Neighbor& neighbor : places) change.add(tree_.points[neighbor.place], query, -1);
    std::partial_sort(contest.points.begin(), places.end(), contest.points.end());
    for (const Neighbor& neighbor : places) change.add(tree_.points[neighbor.place], query);
    for (int m = 0; m < moment_count; ++m) leaf.sums[m][i] += change.sums[m];
    leaf.farthest_squared[i] = places.back().squared;
  }

  NearestSearch<capacity> search_;
  HWY_ALIGN Point members_[capacity][lanes];
  PlainSearch<width> plain_;
  const CpuTree& tree_;
  int k_;
  bool wants_distance_;
};

// Measures in float64, by the metric's own expression, so there is nothing left to settle.
class RadiusNeighborhoods {
 public:
  RadiusNeighborhoods(const CpuTree& tree, double squared_radius)
      : plain_(tree), tree_(tree), squared_radius_(squared_radius) {}

  void find(std::uint32_t first, LeafNeighborhoods& leaf) {
    leaf_ = &leaf;
    offset_ = static_cast<int>(first % width);
    for (int lane = 0; lane < lanes; ++lane) {
      leaf.set(offset_ + lane, {});
      for (int axis = 0; axis < 3; ++axis)
        queries_[axis][lane] = tree_.points[first + lane].at[axis];
    }
    const Group group(tree_, first);
    limit_ = hn::MulAdd(group.from_origin(), hn::Set(floats, slack_per_square),
                        hn::Set(floats, radius_limit(squared_radius_)));
    group.walk(*this);
    for (int lane = 0; lane < lanes; ++lane) {
      if (LaneSums::is_exact(leaf, offset_ + lane)) continue;
      const Point& query = tree_.points[first + lane];
      leaf.set(offset_ + lane, sum_up(tree_.points, query, plain_.within(query, squared_radius_)));
    }
  }

  // For the walk. A node of coincident points is added in one go, however many they are.
  Floats limit() const { return limit_; }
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
    for (int lane = 0; lane < lanes; lane += double_lanes) {
      LaneSums sums(*leaf_, offset_ + lane);
      for (const Point& point : points) {
        Doubles apart[3];
        for (int axis = 0; axis < 3; ++axis) {
          apart[axis] =
              hn::Sub(hn::Set(doubles, point.at[axis]), hn::Load(doubles, queries_[axis] + lane));
        }
        const Doubles squared = LaneSums::squared(apart, tree_.metric);
        const auto inside = hn::Le(squared, hn::Set(doubles, squared_radius_));
        sums.add(apart, hn::IfThenElseZero(inside, hn::Set(doubles, copies)));
        sums.reach(hn::IfThenElseZero(inside, squared));
      }
      sums.store(*leaf_, offset_ + lane);
    }
  }

  Floats limit_ = hn::Zero(floats);
  HWY_ALIGN double queries_[3][lanes]{};
  PlainSearch<width> plain_;
  const CpuTree& tree_;
  double squared_radius_;
  LeafNeighborhoods* leaf_ = nullptr;
  int offset_ = 0;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
