// Finds and sums up the neighbourhoods of one vector of queries. Compiled once for each Highway
// target.
#include "features/request.hpp"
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
    hn::Store(distance_sum_, doubles, leaf.distance_sum + first);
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

  // summable_distance, for a vector.
  HWY_INLINE void add_distance(Doubles squared) {
    const Doubles steps = hn::Round(hn::Mul(hn::Sqrt(squared), hn::Set(doubles, distance_steps)));
    distance_sum_ = hn::MulAdd(steps, hn::Set(doubles, 1 / distance_steps), distance_sum_);
  }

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
  Doubles distance_sum_ = hn::Zero(doubles);
  Doubles sums_[moment_count];
};

template <int capacity>
class NearestNeighborhoods {
 public:
  // NOLINTNEXTLINE(*-member-init): the members are written before they are read
  NearestNeighborhoods(const CpuTree& tree, const Request& request)
      : search_(tree, request.k), plain_(tree), tree_(tree), request_(request) {}

  // Fills `lanes` entries of each scale, for the queries from place `first` on.
  void find(std::uint32_t first, std::span<LeafNeighborhoods> scales) {
    const auto offset = static_cast<int>(first % width);
    LeafNeighborhoods& leaf = scales.back();
    search_.search(first);
    search_.copy_shortlists(members_);
    for (int lane = 0; lane < lanes; lane += double_lanes)
      sum_members(tree_.points + first, lane, scales, offset + lane);
    std::uint64_t separate = ~std::uint64_t{0};
    for (const Scale& scale : request_.smaller) separate &= search_.separate_lanes(scale.k);

    for (int lane = 0; lane < lanes; ++lane) {
      const Point& query = tree_.points[first + lane];
      const auto is_exact = [&] {
        return search_.is_trusted(lane) && LaneSums::is_exact(leaf, offset + lane);
      };
      if (!search_.is_settled(lane) && is_exact()) {
        settle(search_.contest(lane, query), query, leaf, offset + lane);
      }
      if (!is_exact() || (separate >> lane & 1) == 0) find_plainly(query, scales, offset + lane);
    }
  }

 private:
  // The sums of a smaller scale are those so far, at its rank.
  HWY_INLINE void sum_members(const Point* queries, int lane, std::span<LeafNeighborhoods> scales,
                              int entry) const {
    using FewPoints = PointsOf<hn::Rebind<std::int32_t, decltype(doubles)>>;
    const auto query = FewPoints::load(queries + lane);
    const bool wants_distance = request_.columns.wants_distance();
    const bool wants_sum = request_.columns.distance_sums != nullptr;
    LaneSums sums;
    int rank = 0;
    for (std::size_t scale = 0; scale < scales.size(); ++scale) {
      for (const int k = request_.scale(scale).k; rank < k; ++rank) {
        const auto member = FewPoints::load(members_[rank] + lane);
        Doubles apart[3];
        for (int axis = 0; axis < 3; ++axis)
          apart[axis] = hn::PromoteTo(doubles, hn::Sub(member.at[axis], query.at[axis]));
        sums.add(apart, hn::Set(doubles, 1));
        if (!wants_distance) continue;
        const Doubles squared = LaneSums::squared(apart, tree_.metric);
        sums.reach(squared);
        if (wants_sum) sums.add_distance(squared);
      }
      sums.store(scales[scale], entry);
    }
  }

  void find_plainly(const Point& query, std::span<LeafNeighborhoods> scales, int entry) {
    ordered_ = plain_.nearest(query, request_.k);
    std::sort_heap(ordered_.begin(), ordered_.end());
    for (std::size_t scale = 0; scale < scales.size(); ++scale) {
      const auto nearest = std::span(ordered_).first(request_.scale(scale).k);
      scales[scale].set(entry, sum_up(tree_.points, query, nearest));
    }
  }

  // Exchanges the contested points of a shortlist for the true ones, in the sums of entry `i`.
  // NOLINTNEXTLINE(readability-redundant-typename): Clang before 16 needs it
  void settle(typename NearestSearch<capacity>::Contest contest, const Point& query,
              LeafNeighborhoods& leaf, int i) const {
    const std::span<Neighbor> places = contest.points.first(contest.listed);
    Moments<double> change;
    const auto add_places = [&](double sign) {
      for (const Neighbor& neighbor : places) {
        change.add(tree_.points[neighbor.place], query, sign);
        leaf.distance_sum[i] += sign * summable_distance(neighbor.squared);
      }
    };
    add_places(-1);
    std::partial_sort(contest.points.begin(), places.end(), contest.points.end());
    add_places(1);
    for (int m = 0; m < moment_count; ++m) leaf.sums[m][i] += change.sums[m];
    leaf.farthest_squared[i] = places.back().squared;
  }

  NearestSearch<capacity> search_;
  HWY_ALIGN Point members_[capacity][lanes];
  PlainSearch<width> plain_;
  const CpuTree& tree_;
  const Request& request_;
  std::vector<Neighbor> ordered_;
};

// Measures in float64, by the metric's own expression, so there is nothing left to settle.
class RadiusNeighborhoods {
 public:
  RadiusNeighborhoods(const CpuTree& tree, double squared_radius)
      : vicinity_(tree), plain_(tree), tree_(tree), squared_radius_(squared_radius) {}

  void find(std::uint32_t first, std::span<LeafNeighborhoods> scales) {
    LeafNeighborhoods& leaf = scales.back();
    leaf_ = &leaf;
    offset_ = static_cast<int>(first % width);
    for (int lane = 0; lane < lanes; ++lane) {
      leaf.set(offset_ + lane, {});
      for (int axis = 0; axis < 3; ++axis)
        queries_[axis][lane] = tree_.points[first + lane].at[axis];
    }
    const Group group(vicinity_, first);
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
  Vicinity vicinity_;
  PlainSearch<width> plain_;
  const CpuTree& tree_;
  double squared_radius_;
  LeafNeighborhoods* leaf_ = nullptr;
  int offset_ = 0;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
