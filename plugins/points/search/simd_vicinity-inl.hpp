// The part of the tree that a thread is searching, in float32 and laid out for vectors. Compiled
// once for each Highway target.
#include <array>

#include "search/float_keys.hpp"
#include "search/tree.hpp"

#if defined(ONEPATH_SIMD_VICINITY) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_SIMD_VICINITY
#undef ONEPATH_SIMD_VICINITY
#else
#define ONEPATH_SIMD_VICINITY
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

// A leaf's points, or one corner of each of a node's children. Padding lies at infinity.
struct Positions {
  HWY_ALIGN float at[3][width];
};

struct Boxes {
  Positions low;
  Positions high;
};

// Queries that follow each other on the curve visit mostly the same nodes. While they share a
// Frame, each node is converted to it once. What is returned lasts until the next such call for
// the same level.
class Vicinity {
 public:
  // NOLINTNEXTLINE(*-member-init): an entry is written before it is read
  explicit Vicinity(const CpuTree& tree) : tree_(tree) { move_to(0); }

  const CpuTree& tree() const { return tree_; }

  void move_to(std::uint32_t place) {
    frame_ = Frame(tree_.points[place], tree_.metric);
    leaves_.numbers.fill(absent);
    for (int level = 0; level < tree_.levels; ++level) families_[level].numbers.fill(absent);
  }

  // Frame::local, for a vector.
  HWY_INLINE Floats local(const Points& points, int axis) const {
    const Ints clamped = hn::Clamp(points.at[axis], hn::Set(ints, frame_.low[axis]),
                                   hn::Set(ints, frame_.high[axis]));
    const Ints steps = hn::Sub(clamped, hn::Set(ints, frame_.origin[axis]));
    return hn::Mul(hn::ConvertTo(floats, steps), hn::Set(floats, frame_.step[axis]));
  }

  HWY_INLINE const Positions& points_of(std::uint32_t leaf) {
    return leaves_.get(
        leaf, [&](Positions& points) { convert(tree_.points, leaf * width, tree_.count, points); });
  }

  // The nodes of that level which have that parent.
  HWY_INLINE const Boxes& children_of(int level, std::uint32_t parent) {
    return families_[level].get(parent, [&](Boxes& boxes) {
      convert(tree_.lows + tree_.starts[level], parent * width, tree_.sizes[level], boxes.low);
      convert(tree_.highs + tree_.starts[level], parent * width, tree_.sizes[level], boxes.high);
    });
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  template <class Entry, std::size_t size>
  struct Cache {
    template <class Fill>
    HWY_INLINE const Entry& get(std::uint32_t number, Fill fill) {
      const std::size_t place = number % size;
      if (HWY_UNLIKELY(numbers[place] != number)) {
        numbers[place] = number;
        fill(entries[place]);
      }
      return entries[place];
    }

    std::array<Entry, size> entries;
    std::array<std::uint32_t, size> numbers;
  };

  HWY_NOINLINE void convert(const Point* all, std::uint32_t first, std::uint32_t count,
                            Positions& positions) const {
    for (int i = 0; i < width; i += lanes) {
      const Points points = Points::load(all + first + i);
      for (int axis = 0; axis < 3; ++axis)
        hn::Store(local(points, axis), floats, positions.at[axis] + i);
    }
    for (std::uint32_t padding = count - first; padding < width; ++padding)
      positions.at[0][padding] = INFINITY;
  }

  Cache<Positions, 256> leaves_;
  Cache<Boxes, 32> families_[CpuTree::most_levels];
  Frame frame_;
  const CpuTree& tree_;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
