// Which points a chunk must borrow, so that its own points have all of their neighbours.
#pragma once

#include <span>
#include <vector>

#include "search/tree.hpp"

namespace onepath::points {

using HostTree = Tree<16>;

// Places in `tree` that, along with `wanted`, hold the `k` nearest of each point at the places
// `wanted`. With `k` 0, they hold all within the radius instead.
std::vector<Range> reach_of(const Run& run, const HostTree& tree, std::span<const Range> wanted,
                            int k, double squared_radius);

}  // namespace onepath::points
