// A node keeps the first point in each of its cells, and passes the others to its children.
#include "las/octree.hpp"

#include <algorithm>
#include <cmath>

namespace onepath::las {
namespace {

using Points = std::vector<Octree::Point>;

constexpr int position_bits = 31;  // across the root
constexpr int deepest_level = position_bits - Octree::cell_bits;
constexpr std::size_t leaf_points = 100'000;  // a node with no more than these keeps them all

struct Branch {
  Octree::Node node;
  Points points;
};

// Leaves the branch its own points.
std::vector<Branch> split(Branch& branch) {
  const Octree::Node& parent = branch.node;
  if (branch.points.size() <= leaf_points || parent.depth == deepest_level) return {};
  std::vector<Branch> children(8);
  for (int child = 0; child < 8; ++child) {
    children[child].node.depth = parent.depth + 1;
    for (int axis = 0; axis < 3; ++axis)
      children[child].node.place[axis] = 2 * parent.place[axis] + (child >> axis & 1);
  }
  std::vector<bool> is_taken(std::size_t{1} << 3 * Octree::cell_bits);
  Points kept;
  for (const Octree::Point& point : branch.points) {
    std::size_t cell = 0;
    std::size_t child = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t step =
          (point.position[axis] >> (deepest_level - parent.depth)) % (1 << Octree::cell_bits);
      cell = cell << Octree::cell_bits | step;
      child |= step >> (Octree::cell_bits - 1) << axis;
    }
    (is_taken[cell] ? children[child].points : kept).push_back(point);
    is_taken[cell] = true;
  }
  branch.points = std::move(kept);
  std::erase_if(children, [](const Branch& child) { return child.points.empty(); });
  return children;
}

// Finds the root's cube, and moves the positions onto a grid that spans it.
void fit_cube(Points& points, const Envelope& envelope, Octree& tree) {
  const auto coordinate = [&](const Octree::Point& point, std::size_t axis) {
    return point.position[axis] * envelope.scale[axis] + envelope.offset[axis];
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double least = points.empty() ? 0 : coordinate(points[0], axis);
    double most = least;
    for (const Octree::Point& point : points) {
      least = std::min(least, coordinate(point, axis));
      most = std::max(most, coordinate(point, axis));
    }
    tree.centre[axis] = least;
    tree.half_side = std::max(tree.half_side, (most - least + std::abs(envelope.scale[axis])) / 2);
  }
  const std::array corner = tree.centre;
  for (double& middle : tree.centre) middle += tree.half_side;
  const double steps_per_unit = std::ldexp(0.5, position_bits) / tree.half_side;
  for (Octree::Point& point : points) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double steps = (coordinate(point, axis) - corner[axis]) * steps_per_unit;
      point.position[axis] = static_cast<std::int32_t>(std::clamp<double>(steps, 0, INT32_MAX));
    }
  }
}

}  // namespace

Octree::Octree(std::vector<Point> points, const Envelope& envelope,
               const ParallelFor& parallel_for) {
  fit_cube(points, envelope, *this);
  rows.reserve(points.size());
  std::vector<Branch> level;
  if (!points.empty()) level.push_back({{}, std::move(points)});
  while (!level.empty()) {
    std::vector<std::vector<Branch>> children(level.size());
    parallel_for(level.size(), [&](std::size_t i) { children[i] = split(level[i]); });
    for (Branch& branch : level) {
      branch.node.count = static_cast<std::uint32_t>(branch.points.size());
      nodes.push_back(branch.node);
      for (const Point& point : branch.points) rows.push_back(point.row);
    }
    level.clear();
    for (std::vector<Branch>& some : children) std::ranges::move(some, std::back_inserter(level));
  }
}

}  // namespace onepath::las
