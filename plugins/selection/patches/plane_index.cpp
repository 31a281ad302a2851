#include "patches/plane_index.hpp"

#include <bit>

#include "kernels/sorter.hpp"

namespace onepath::selection {
namespace {

constexpr std::size_t leaf_size = 64;

// Puts a zero before each bit, and keeps the order of signed values.
std::uint64_t spread(std::int32_t value) {
  std::uint64_t bits = static_cast<std::uint32_t>(value) ^ 0x80000000U;
  bits = (bits | bits << 16) & 0x0000ffff0000ffff;
  bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return (bits | bits << 1) & 0x5555555555555555;
}

PlaneIndex::Rows rows_along_curve(const Run& run, const Coordinates& coordinates) {
  const std::size_t count = points::count(run.input());
  Sorter sorter(run, count);
  for_each(run, count, [=](std::size_t row) {
    sorter.keys[row] = spread(coordinates.raw[0][row]) | spread(coordinates.raw[1][row]) << 1;
    sorter.rows[row] = static_cast<std::uint32_t>(row);
  });
  sorter.sort_by_keys(run, count, 64);
  return {sorter.rows, count};
}

}  // namespace

std::size_t PlaneIndex::scratch_bytes(std::size_t count) { return Sorter::scratch_bytes(count); }

PlaneIndex::PlaneIndex(const Run& run)
    : coordinates_(run.input(), 2),
      step_lengths_(coordinates_.step_lengths(2)),
      rows_(rows_along_curve(run, coordinates_)),
      leaves_(std::bit_ceil(blocks_of(rows_.size(), leaf_size))),
      nodes_(2 * leaves_) {
  for_each(run, leaves_, [this](std::size_t leaf) {
    for (const std::uint32_t row : rows_under(leaves_ + leaf))
      nodes_[leaves_ + leaf].join(node_of(row));
  });
  for (std::size_t node = nodes_.size() - 1; node > 1; --node) nodes_[node / 2].join(nodes_[node]);
}

std::vector<std::uint32_t> PlaneIndex::nearest(std::uint32_t row, std::size_t count) const {
  std::vector<Rank> heap;
  find_nearest(1, place_of(row), count, heap);
  std::sort(heap.begin(), heap.end());
  std::vector<std::uint32_t> rows(heap.size());
  std::ranges::transform(heap, rows.begin(), &Rank::second);
  return rows;
}

std::vector<PlaneIndex::Rows> PlaneIndex::in_square(std::uint32_t row, double side) const {
  const auto half = [&](int axis) {
    return floor_of(std::min(snapped(side / 2 / std::abs(coordinates_.grid[axis].scale)), 0x1p32));
  };
  std::vector<Rows> found;
  find_in(1, {place_of(row), {half(0), half(1)}}, found);
  return found;
}

void PlaneIndex::Node::join(const Node& other) {
  for (int axis = 0; axis < 2; ++axis) {
    low[axis] = std::min(low[axis], other.low[axis]);
    high[axis] = std::max(high[axis], other.high[axis]);
  }
  first_row = std::min(first_row, other.first_row);
}

bool PlaneIndex::Square::meets(const Node& node) const {
  return node.high[0] >= center[0] - half[0] && node.low[0] <= center[0] + half[0] &&
         node.high[1] >= center[1] - half[1] && node.low[1] <= center[1] + half[1];
}

bool PlaneIndex::Square::holds(const Node& node) const {
  return node.low[0] >= center[0] - half[0] && node.high[0] <= center[0] + half[0] &&
         node.low[1] >= center[1] - half[1] && node.high[1] <= center[1] + half[1];
}

PlaneIndex::Node PlaneIndex::node_of(std::uint32_t row) const {
  const std::array at{coordinates_.raw[0][row], coordinates_.raw[1][row]};
  return {at, at, row};
}

PlaneIndex::Place PlaneIndex::place_of(std::uint32_t row) const {
  return {coordinates_.raw[0][row], coordinates_.raw[1][row]};
}

PlaneIndex::Rows PlaneIndex::rows_under(std::size_t node) const {
  const std::size_t leaves = leaves_ >> std::bit_width(node / 2);
  const std::size_t begin = std::min((node * leaves - leaves_) * leaf_size, rows_.size());
  return rows_.subspan(begin, std::min(leaves * leaf_size, rows_.size() - begin));
}

// With the row, so that copies of one point are pruned too.
PlaneIndex::Rank PlaneIndex::least_rank(const Node& node, Place from) const {
  double squared = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const std::int64_t steps = std::max(node.low[axis] - from[axis], from[axis] - node.high[axis]);
    const double gap = static_cast<double>(std::max<std::int64_t>(steps, 0)) * step_lengths_[axis];
    squared += gap * gap;
  }
  return {squared, node.first_row};
}

void PlaneIndex::find_nearest(std::size_t node, Place from, std::size_t count,
                              std::vector<Rank>& heap) const {
  const auto would_enter = [&](Rank rank) { return heap.size() < count || rank < heap.front(); };
  if (node < leaves_) {
    std::pair near{least_rank(nodes_[2 * node], from), 2 * node};
    std::pair far{least_rank(nodes_[2 * node + 1], from), 2 * node + 1};
    if (far < near) std::swap(near, far);
    for (const auto& [rank, child] : {near, far}) {
      if (would_enter(rank)) find_nearest(child, from, count, heap);
    }
    return;
  }
  for (const std::uint32_t row : rows_under(node)) {
    const Rank rank = least_rank(node_of(row), from);
    if (!would_enter(rank)) continue;
    if (heap.size() == count) {
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    }
    heap.push_back(rank);
    std::push_heap(heap.begin(), heap.end());
  }
}

void PlaneIndex::find_in(std::size_t node, const Square& square, std::vector<Rows>& found) const {
  const Rows rows = rows_under(node);
  if (rows.empty() || !square.meets(nodes_[node])) return;
  if (square.holds(nodes_[node])) return found.push_back(rows);
  if (node < leaves_) {
    find_in(2 * node, square, found);
    return find_in(2 * node + 1, square, found);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (square.holds(node_of(rows[i]))) found.push_back(rows.subspan(i, 1));
  }
}

}  // namespace onepath::selection
