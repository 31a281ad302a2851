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
template <class Tag>
struct PointsOf {
  static HWY_INLINE PointsOf load(const Point* first) {
    PointsOf loaded;
    hn::Vec<Tag> rows;
    hn::LoadInterleaved4(Tag(), reinterpret_cast<const std::int32_t*>(first), loaded.at[0],
                         loaded.at[1], loaded.at[2], rows);
    return loaded;
  }

  hn::Vec<Tag> at[3];
};

using Points = PointsOf<hn::RebindToSigned<decltype(floats)>>;

// The queries at `lanes` consecutive places. They visit the tree together, from their own leaf
// outwards, and at each level the nearest box first. Boxes are measured as points are, in the
// group's Frame; rounding is monotonic, so no point of a box comes out nearer than the box.
//
// A visitor has `Floats limit()`, below which each lane wants squared distances, and
// `bool enter(level, node)`, which deals with a node or returns true to have its children visited.
class Group {
 public:
  HWY_INLINE Group(const CpuTree& tree, std::uint32_t first)
      : frame_(tree.points[first], tree.metric), tree_(tree), leaf_(first / width) {
    const Points points = Points::load(tree.points + first);
    for (int axis = 0; axis < 3; ++axis) {
      queries_[axis] = local(points, axis);
      low_[axis] = hn::ReduceMin(floats, queries_[axis]);
      high_[axis] = hn::ReduceMax(floats, queries_[axis]);
    }
  }

  // Frame::local, for a vector.
  HWY_INLINE Floats local(const Points& points, int axis) const {
    const Ints clamped = hn::Clamp(points.at[axis], hn::Set(ints, frame_.low[axis]),
                                   hn::Set(ints, frame_.high[axis]));
    const Ints steps = hn::Sub(clamped, hn::Set(ints, frame_.origin[axis]));
    return hn::Mul(hn::ConvertTo(floats, steps), hn::Set(floats, frame_.step[axis]));
  }

  HWY_INLINE Floats squared_to(Floats x, Floats y, Floats z) const {
    return squared(hn::Sub(queries_[0], x), hn::Sub(queries_[1], y), hn::Sub(queries_[2], z));
  }

  HWY_INLINE Floats from_origin() const { return squared(queries_[0], queries_[1], queries_[2]); }

  template <class Visitor>
  void walk(Visitor& visitor) const {
    visitor.enter(0, leaf_);
    std::uint32_t own = leaf_;
    for (int level = 0; level < tree_.levels; ++level, own /= width) {
      visit_siblings(visitor, level, own / width * width, static_cast<int>(own % width));
    }
  }

 private:
  static constexpr int vectors = width / lanes;
  static constexpr std::int32_t number_mask = width - 1;
  static constexpr std::int32_t visited = 0x7f800000;  // infinity

  // The nodes that share a parent. A key is a node's squared gap to the box around all queries,
  // with its number in the low bits.
  struct Siblings {
    Ints keys[vectors];
    HWY_ALIGN float low[3][width];
    HWY_ALIGN float high[3][width];

    HWY_INLINE Ints take_nearest() {
      Ints nearest = keys[0];
      for (int v = 1; v < vectors; ++v) nearest = hn::Min(nearest, keys[v]);
      nearest = hn::MinOfLanes(ints, nearest);
      for (Ints& key : keys)
        key = hn::IfThenElse(hn::Eq(key, nearest), hn::Set(ints, visited), key);
      return nearest;
    }
  };

  static HWY_INLINE Floats squared(Floats x, Floats y, Floats z) {
    return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
  }

  // Numbers are turned by `turn`, so that of overlapping boxes, those near it on the curve go
  // first.
  HWY_INLINE void measure(Siblings& siblings, int level, std::uint32_t first, int skipped,
                          int turn) const {
    const Ints count = hn::Set(ints, static_cast<std::int32_t>(tree_.sizes[level] - first));
    for (int i = 0; i < width; i += lanes) {
      const std::size_t at = std::size_t{tree_.starts[level]} + first + i;
      const Points lows = Points::load(tree_.lows + at);
      const Points highs = Points::load(tree_.highs + at);
      Floats gaps[3];
      for (int axis = 0; axis < 3; ++axis) {
        const Floats low = local(lows, axis);
        const Floats high = local(highs, axis);
        hn::Store(low, floats, siblings.low[axis] + i);
        hn::Store(high, floats, siblings.high[axis] + i);
        gaps[axis] = hn::Max(hn::Max(hn::Sub(low, hn::Set(floats, high_[axis])),
                                     hn::Sub(hn::Set(floats, low_[axis]), high)),
                             hn::Zero(floats));
      }
      const Ints number = hn::Iota(ints, i);
      const Ints key = hn::OrAnd(hn::Xor(number, hn::Set(ints, turn)),
                                 hn::BitCast(ints, squared(gaps[0], gaps[1], gaps[2])),
                                 hn::Set(ints, ~number_mask));
      const auto wanted = hn::And(hn::Lt(number, count), hn::Ne(number, hn::Set(ints, skipped)));
      siblings.keys[i / lanes] = hn::IfThenElse(wanted, key, hn::Set(ints, visited));
    }
  }

  HWY_INLINE Floats squared_to(const Siblings& siblings, int number) const {
    const auto nearest = [&](int axis) HWY_ATTR {
      return hn::Clamp(queries_[axis], hn::Set(floats, siblings.low[axis][number]),
                       hn::Set(floats, siblings.high[axis][number]));
    };
    return squared_to(nearest(0), nearest(1), nearest(2));
  }

  // Visits the nodes from `first` on, but for number `skipped` among them.
  template <class Visitor>
  void visit_siblings(Visitor& visitor, int level, std::uint32_t first, int skipped) const {
    const auto is_wanted = [&](Floats distances) HWY_ATTR {
      return !hn::AllFalse(floats, hn::Lt(distances, visitor.limit()));
    };
    const int turn = std::max(skipped, 0);
    Siblings siblings;
    measure(siblings, level, first, skipped, turn);
    Ints next = siblings.take_nearest();
    while (is_wanted(hn::BitCast(floats, hn::And(next, hn::Set(ints, ~number_mask))))) {
      const int number = (hn::GetLane(next) & number_mask) ^ turn;
      next =
          siblings.take_nearest();  // early, so that its long chain of steps runs under the visit
      if (is_wanted(squared_to(siblings, number)) && visitor.enter(level, first + number)) {
        visit_siblings(visitor, level - 1, (first + number) * width, -1);
      }
    }
  }

  Floats queries_[3];
  Frame frame_;
  const CpuTree& tree_;
  std::uint32_t leaf_;
  float low_[3]{};  // of the queries
  float high_[3]{};
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
