// Walks the tree for one vector of queries at once. Compiled once for each Highway target.
#include "search/simd_vicinity-inl.hpp"

#if defined(ONEPATH_SIMD_WALK) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_SIMD_WALK
#undef ONEPATH_SIMD_WALK
#else
#define ONEPATH_SIMD_WALK
#endif

HWY_BEFORE_NAMESPACE();
namespace onepath::points::HWY_NAMESPACE {

// The queries at `lanes` consecutive places. They visit the tree together, from their own leaf
// outwards, and at each level the nearest box first. Boxes are measured as points are, in the
// Vicinity's Frame; rounding is monotonic, so no point of a box comes out nearer than the box.
//
// A visitor has `Floats limit()`, below which each lane wants squared distances, and
// `bool enter(level, node)`, which deals with a node or returns true to have its children visited.
class Group {
 public:
  HWY_INLINE Group(Vicinity& vicinity, std::uint32_t first)
      : vicinity_(vicinity), leaf_(first / width) {
    const Points points = Points::load(vicinity.tree().points + first);
    const float squared_size = place(points);
    if (!hn::AllTrue(floats, hn::Le(from_origin(), hn::Set(floats, leeway * squared_size)))) {
      vicinity.move_to(first);
      place(points);
    }
  }

  HWY_INLINE Floats squared_to(Floats x, Floats y, Floats z) const {
    return squared(hn::Sub(queries_[0], x), hn::Sub(queries_[1], y), hn::Sub(queries_[2], z));
  }

  HWY_INLINE Floats from_origin() const { return squared(queries_[0], queries_[1], queries_[2]); }

  template <class Visitor>
  void walk(Visitor& visitor) const {
    visitor.enter(0, leaf_);
    std::uint32_t own = leaf_;
    for (int level = 0; level < vicinity_.tree().levels; ++level, own /= width)
      visit_siblings(visitor, level, own / width, static_cast<int>(own % width));
  }

 private:
  static constexpr int vectors = width / lanes;
  static constexpr std::int32_t number_mask = width - 1;
  static constexpr std::int32_t visited = 0x7f800000;  // infinity

  // The farther the origin, the less float32 tells apart, and the more is left to exact arithmetic.
  // So it follows once its squared distance is this many times the group's squared size.
  static constexpr float leeway = 256;

  // The nodes that share a parent. A key is a node's squared gap to the box around all queries,
  // with its number in the low bits.
  struct Siblings {
    Ints keys[vectors];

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

  // Gives the squared diagonal of the box around the queries.
  HWY_INLINE float place(const Points& points) {
    float squared_size = 0;
    for (int axis = 0; axis < 3; ++axis) {
      queries_[axis] = vicinity_.local(points, axis);
      low_[axis] = hn::ReduceMin(floats, queries_[axis]);
      high_[axis] = hn::ReduceMax(floats, queries_[axis]);
      squared_size += (high_[axis] - low_[axis]) * (high_[axis] - low_[axis]);
    }
    return squared_size;
  }

  // Numbers are turned by `turn`, so that of overlapping boxes, those near it on the curve go
  // first.
  HWY_INLINE Siblings measure(const Boxes& boxes, int skipped, int turn) const {
    Siblings siblings;
    for (int i = 0; i < width; i += lanes) {
      Floats gaps[3];
      for (int axis = 0; axis < 3; ++axis) {
        const Floats low = hn::Load(floats, boxes.low.at[axis] + i);
        const Floats high = hn::Load(floats, boxes.high.at[axis] + i);
        gaps[axis] = hn::Max(hn::Max(hn::Sub(low, hn::Set(floats, high_[axis])),
                                     hn::Sub(hn::Set(floats, low_[axis]), high)),
                             hn::Zero(floats));
      }
      const Ints number = hn::Iota(ints, i);
      const Ints key = hn::OrAnd(hn::Xor(number, hn::Set(ints, turn)),
                                 hn::BitCast(ints, squared(gaps[0], gaps[1], gaps[2])),
                                 hn::Set(ints, ~number_mask));
      siblings.keys[i / lanes] =
          hn::IfThenElse(hn::Eq(number, hn::Set(ints, skipped)), hn::Set(ints, visited), key);
    }
    return siblings;
  }

  HWY_INLINE Floats squared_to(const Boxes& boxes, int number) const {
    const auto nearest = [&](int axis) HWY_ATTR {
      return hn::Clamp(queries_[axis], hn::Set(floats, boxes.low.at[axis][number]),
                       hn::Set(floats, boxes.high.at[axis][number]));
    };
    return squared_to(nearest(0), nearest(1), nearest(2));
  }

  // Visits the children of `parent`, but for number `skipped` among them.
  template <class Visitor>
  void visit_siblings(Visitor& visitor, int level, std::uint32_t parent, int skipped) const {
    const auto is_wanted = [&](Floats distances) HWY_ATTR {
      return !hn::AllFalse(floats, hn::Lt(distances, visitor.limit()));
    };
    const int turn = std::max(skipped, 0);
    const Boxes& boxes = vicinity_.children_of(level, parent);
    Siblings siblings = measure(boxes, skipped, turn);
    Ints next = siblings.take_nearest();
    while (is_wanted(hn::BitCast(floats, hn::And(next, hn::Set(ints, ~number_mask))))) {
      const int number = (hn::GetLane(next) & number_mask) ^ turn;
      const std::uint32_t node = parent * width + number;
      next = siblings.take_nearest();  // early, so that its long chain runs under the visit
      if (is_wanted(squared_to(boxes, number)) && visitor.enter(level, node))
        visit_siblings(visitor, level - 1, node, -1);
    }
  }

  Floats queries_[3];
  Vicinity& vicinity_;
  std::uint32_t leaf_;
  float low_[3]{};  // of the queries
  float high_[3]{};
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
