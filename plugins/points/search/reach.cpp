// A few leaves that hold k points bound their own reach: no point's k-th neighbour is further away
// than the diagonal of their box. Nearly always, that box and its surroundings lie within the
// chunk, or touch a few leaves outside. Where they touch many, as beside a stray point or a much
// denser scan, each point is searched for exactly, so the reach stays at k leaves a point at most.
#include "search/reach.hpp"

#include <atomic>
#include <bit>

#include "search/plain_search.hpp"

namespace onepath::points {
namespace {

constexpr std::uint32_t width = HostTree::fan_out;

using LeafMarks = std::vector<std::atomic<bool>>;

class Reach {
 public:
  Reach(const HostTree& tree, Range wanted, int k, double squared_radius, LeafMarks& marks)
      : tree_(tree),
        wanted_(wanted),
        k_(k),
        squared_radius_(squared_radius),
        marks_(marks),
        search_(tree) {}

  // For the wanted points of `leaves` leaves, from `first`.
  void add_group(std::uint32_t first, std::uint32_t leaves) {
    constexpr std::size_t most_leaves = 256;
    const std::uint32_t end = std::min(first + leaves, tree_.leaves());
    // The last group may be short, and then borrows the leaves before it.
    const bool is_short = std::uint64_t{first + leaves} * width > tree_.count;
    Box box = Box::empty();
    for (std::uint32_t leaf = is_short ? first - std::min(first, leaves) : first; leaf < end;
         ++leaf) {
      box = box.joined(tree_.box(0, leaf));
    }
    const double bound = k_ == 0 ? squared_radius_ : tree_.metric.squared(box.low, box.high);
    if (mark_near(box, bound, most_leaves)) return;
    const std::uint64_t last = std::min(wanted_.end, std::uint64_t{end} * width);
    for (auto place = std::max(wanted_.begin, std::uint64_t{first} * width); place < last;
         ++place) {
      add_point(tree_.points[place]);
    }
  }

 private:
  void add_point(const Point& point) {
    if (k_ == 0) return void(mark_near(Box::around(point), squared_radius_, SIZE_MAX));
    for (const Neighbor& neighbor : search_.nearest(point, k_)) {
      if (!is_wanted(0, neighbor.place / width)) mark(neighbor.place / width);
    }
  }

  // Marks the leaves outside the wanted places that come so near, unless they are over `most`.
  bool mark_near(const Box& box, double squared, std::size_t most) {
    found_.clear();
    find_near(box, squared, most, tree_.levels - 1, 0);
    if (found_.size() > most) return false;
    for (const std::uint32_t leaf : found_) mark(leaf);
    return true;
  }

  void find_near(const Box& box, double squared, std::size_t most, int level, std::uint32_t first) {
    const std::uint32_t end = std::min(first + width, tree_.sizes[level]);
    for (std::uint32_t node = first; node < end && found_.size() <= most; ++node) {
      if (is_wanted(level, node)) continue;
      const Box other = tree_.box(level, node);
      if (tree_.metric.squared(box.gap(other, 0), box.gap(other, 1), box.gap(other, 2)) > squared)
        continue;
      level == 0 ? found_.push_back(node) : find_near(box, squared, most, level - 1, node * width);
    }
  }

  bool is_wanted(int level, std::uint32_t node) const {
    const std::uint64_t span = std::uint64_t{width} << (std::countr_zero(width) * level);
    return node * span >= wanted_.begin && (node + 1) * span <= wanted_.end;
  }

  void mark(std::uint32_t leaf) { marks_[leaf].store(true, std::memory_order_relaxed); }

  const HostTree& tree_;
  const Range wanted_;
  const int k_;
  const double squared_radius_;
  LeafMarks& marks_;
  PlainSearch<width> search_;
  std::vector<std::uint32_t> found_;
};

}  // namespace

std::vector<Range> reach_of(const Run& run, const HostTree& tree, std::span<const Range> wanted,
                            int k, double squared_radius) {
  constexpr std::size_t block = 256;  // groups
  const auto leaves = static_cast<std::uint32_t>(std::max<std::size_t>(blocks_of(k, width), 1));
  LeafMarks marks(tree.leaves());
  for (const Range range : wanted) {
    const std::size_t first = range.begin / width / leaves;
    const std::size_t end = blocks_of(range.end, std::size_t{width} * leaves);
    run.parallel_for(blocks_of(end - first, block), [&](std::size_t number) {
      Reach reach(tree, range, k, squared_radius, marks);
      const std::size_t begin = first + number * block;
      for (std::size_t group = begin; group < std::min(end, begin + block); ++group) {
        reach.add_group(static_cast<std::uint32_t>(group) * leaves, leaves);
      }
    });
  }
  std::vector<Range> ranges;
  for (std::uint64_t leaf = 0; leaf < tree.leaves(); ++leaf) {
    if (!marks[leaf].load(std::memory_order_relaxed)) continue;
    if (ranges.empty() || ranges.back().end != leaf * width) ranges.push_back({leaf * width, 0});
    ranges.back().end = std::min<std::uint64_t>((leaf + 1) * width, tree.count);
  }
  return ranges;
}

}  // namespace onepath::points
