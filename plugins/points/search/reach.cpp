// Any k points bound a search: no k-th neighbour is further away than they are. So a few leaves
// that hold k points reach no further than the diagonal of their box. Nearly always, that stays
// within the chunk, or touches a few leaves outside. Where it touches many, each point gets a bound
// of its own, from the points next to it in the tree. Where that still does, as for a stray point
// or beside a much denser scan, the point is searched for exactly. So no point reaches over many
// leaves.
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

  // The leaves that it takes to hold k points.
  static std::uint32_t group_size(int k) { return std::max<std::uint32_t>(blocks_of(k, width), 1); }

  // For the wanted points of the groups from `first` up to `end`.
  void add_groups(std::uint32_t first, std::uint32_t end) {
    const bool is_one = end - first == 1;
    Box all = Box::empty();
    double widest = 0;
    for (std::uint32_t group = first; group < end; ++group) {
      const Box box = box_of(group);
      all = all.joined(box);
      widest =
          std::max(widest, k_ == 0 ? squared_radius_ : tree_.metric.squared(box.low, box.high));
    }
    if (mark_near(all, widest, is_one ? few_leaves : 0)) return;
    if (is_one) return add_points(first);
    for (std::uint32_t group = first; group < end; ++group) add_groups(group, group + 1);
  }

 private:
  static constexpr std::size_t few_leaves = 48;

  // The last group may be short, and then takes in the one before it.
  Box box_of(std::uint32_t group) const {
    const std::uint32_t leaves = group_size(k_);
    const std::uint32_t end = (group + 1) * leaves;
    const bool is_short = std::uint64_t{end} * width > tree_.count && group > 0;
    Box box = Box::empty();
    for (std::uint32_t leaf = end - (is_short ? 2 : 1) * leaves;
         leaf < std::min(end, tree_.leaves()); ++leaf) {
      box = box.joined(tree_.box(0, leaf));
    }
    return box;
  }

  void add_points(std::uint64_t group) {
    const std::uint64_t size = std::uint64_t{group_size(k_)} * width;
    const std::uint64_t end = std::min(wanted_.end, (group + 1) * size);
    for (std::uint64_t place = std::max(wanted_.begin, group * size); place < end; ++place) {
      const Point& point = tree_.points[place];
      if (k_ == 0) {
        mark_near(Box::around(point), squared_radius_, SIZE_MAX);
      } else if (!mark_near(Box::around(point), own_bound(place), few_leaves)) {
        for (const Neighbor& neighbor : search_.nearest(point, k_)) mark(neighbor.place / width);
      }
    }
  }

  // From the k points up to `place` or the k from it on. The curve seldom jumps on both sides.
  double own_bound(std::uint64_t place) const {
    const auto k = static_cast<std::uint64_t>(k_);
    const auto farthest_from = [&](std::uint64_t first) {
      double farthest = 0;
      for (const Point& other : std::span(tree_.points + first, k)) {
        farthest = std::max(farthest, tree_.metric.squared(tree_.points[place], other));
      }
      return farthest;
    };
    return std::min(farthest_from(place - std::min(place, k - 1)),
                    farthest_from(std::min<std::uint64_t>(place, tree_.count - k)));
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
  constexpr std::uint32_t block = 16;  // groups
  const std::uint64_t group_places = std::uint64_t{Reach::group_size(k)} * width;
  LeafMarks marks(tree.leaves());
  for (const Range range : wanted) {
    const auto first = static_cast<std::uint32_t>(range.begin / group_places);
    const auto end = static_cast<std::uint32_t>(blocks_of(range.end, group_places));
    run.parallel_for(blocks_of(end - first, block), [&](std::size_t number) {
      const std::uint32_t begin = first + static_cast<std::uint32_t>(number) * block;
      Reach(tree, range, k, squared_radius, marks).add_groups(begin, std::min(end, begin + block));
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
