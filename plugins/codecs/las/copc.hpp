// The two records that make a LAZ file COPC 1.0: the root's cube, and where each node's chunk is.
#pragma once

#include <span>

#include "las/octree.hpp"

namespace onepath::las {

struct TimeSpan {
  double first = 0;
  double last = 0;
};

// The file's first VLR. The hierarchy's payload starts at that byte of the file.
Vlr make_copc_info(const Octree& tree, std::uint64_t hierarchy, TimeSpan gps_times);

// An EVLR. The nodes' chunks have these sizes, and follow each other from the byte `start`.
Vlr make_copc_hierarchy(const Octree& tree, std::uint64_t start,
                        std::span<const std::uint32_t> sizes);

}  // namespace onepath::las
