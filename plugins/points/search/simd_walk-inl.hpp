// Walks the tree for one vector of queries at once. Compiled once for each Highway target.
#include "search/float_keys.hpp"
#include "search/tree.hpp"

#if defined(ONEPATH_SIMD_WALK) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_SIMD_WALK
#undef ONEPATH_SIMD_WALK
#else
#define ONEPATH_SIMD_WALK
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace onepath::points::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int width = 16;
using CpuTree = Tree<width>;

inline constexpr hn::CappedTag<float, width> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> ints;
inline constexpr hn::RebindToUnsigned<decltype(floats)> words;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;

// One point in each lane.
struct Points {
  static HWY_INLINE Points load(const Point* first) {
    Points loaded;
    Ints rows;
    hn::LoadInterleaved4(ints, reinterpret_cast<const std::int32_t*>(first), loaded.at[0],
                         loaded.at[1], loaded.at[2], rows);
    return loaded;
  }

  static HWY_INLINE Points all(const Point& point) {
    return {{hn::Set(ints, point.at[0]), hn::Set(ints, point.at[1]), hn::Set(ints, point.at[2])}};
  }

  Ints at[3];
};

// The queries at `lanes` consecutive places. They visit the tree together, from their own leaf
// outwards, and at each level the nearest box first.
//
// A visitor has `Floats limit()`, below which each lane wants squared distances, and
// `bool enter(level, node)`, which deals with a node or returns true to have its children visited.
class Group {
 public:
  Group(const CpuTree& tree, std::uint32_t first)
      : queries_(Points::load(tree.points + first)), tree_(tree), leaf_(first / width) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds_.low.at[axis] = hn::ReduceMin(ints, queries_.at[axis]);
      bounds_.high.at[axis] = hn::ReduceMax(ints, queries_.at[axis]);
    }
  }

  const Points& queries() const { return queries_; }

  template <class Visitor>
  void walk(Visitor& visitor) const {
    visitor.enter(0, leaf_);
    std::uint32_t own = leaf_;
    for (int level = 0; level < tree_.levels; ++level, own /= width) {
      visit_siblings(visitor, level, own / width * width, own % width);
    }
  }

 private:
  // A lower bound, but for a relative error far below the limits' slack.
  HWY_INLINE Floats squared_gap(const Points& low, const Points& high, const Box& box) const {
    Floats sum = hn::Zero(floats);
    for (int axis = 0; axis < 3; ++axis) {
      const Ints start = hn::Min(high.at[axis], hn::Set(ints, box.high.at[axis]));
      const Ints end = hn::Max(hn::Max(low.at[axis], hn::Set(ints, box.low.at[axis])), start);
      const auto steps =
          hn::Min(hn::BitCast(words, hn::Sub(end, start)), hn::Set(words, INT32_MAX));
      const Floats gap = hn::Mul(hn::ConvertTo(floats, hn::BitCast(ints, steps)),
                                 hn::Set(floats, tree_.metric.narrow_step[axis]));
      sum = hn::MulAdd(gap, gap, sum);
    }
    return sum;
  }

  // Visits the nodes from `first` on, but for number `skipped` among them.
  template <class Visitor>
  void visit_siblings(Visitor& visitor, int level, std::uint32_t first, int skipped) const {
    constexpr int vectors = width / lanes;
    constexpr std::int32_t number_mask = width - 1;
    const Ints visited = hn::Set(ints, 0x7f800000);  // infinity
    const auto count = static_cast<std::int32_t>(tree_.sizes[level] - first);
    const std::size_t start = std::size_t{tree_.starts[level]} + first;
    // Of overlapping boxes, those nearer to the skipped one along the curve go first.
    const std::int32_t turn = std::max(skipped, 0);

    Ints keys[vectors];
    for (int v = 0; v < vectors; ++v) {
      const std::size_t at = start + std::size_t{lanes} * v;
      const Floats gap =
          squared_gap(Points::load(tree_.lows + at), Points::load(tree_.highs + at), bounds_);
      const Ints number = hn::Iota(ints, v * lanes);
      const auto wanted =
          hn::And(hn::Lt(number, hn::Set(ints, count)), hn::Ne(number, hn::Set(ints, skipped)));
      const Ints key = hn::OrAnd(hn::Xor(number, hn::Set(ints, turn)), hn::BitCast(ints, gap),
                                 hn::Set(ints, ~number_mask));
      keys[v] = hn::IfThenElse(wanted, key, visited);
    }

    while (true) {
      Ints nearest = keys[0];
      for (int v = 1; v < vectors; ++v) nearest = hn::Min(nearest, keys[v]);
      nearest = hn::MinOfLanes(ints, nearest);
      const Floats gap = hn::BitCast(floats, hn::And(nearest, hn::Set(ints, ~number_mask)));
      if (hn::AllFalse(floats, hn::Lt(gap, visitor.limit()))) return;
      for (Ints& key : keys) key = hn::IfThenElse(hn::Eq(key, nearest), visited, key);

      const std::uint32_t node = first + ((hn::GetLane(nearest) & number_mask) ^ turn);
      const Floats own_gaps = squared_gap(queries_, queries_, tree_.box(level, node));
      if (hn::AllFalse(floats, hn::Lt(own_gaps, visitor.limit()))) continue;
      if (visitor.enter(level, node)) visit_siblings(visitor, level - 1, node * width, -1);
    }
  }

  Points queries_;
  const CpuTree& tree_;
  std::uint32_t leaf_;
  Box bounds_{};
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
