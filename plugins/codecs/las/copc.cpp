// The hierarchy is one page, which lists every node.
#include "las/copc.hpp"

#include <algorithm>

namespace onepath::las {

Vlr make_copc_info(const Octree& tree, std::uint64_t hierarchy, TimeSpan gps_times) {
  constexpr std::uint64_t entry_size = 32;
  const double spacing = 2 * tree.half_side / (1U << Octree::cell_bits);
  const std::uint64_t page_size = entry_size * std::max<std::size_t>(1, tree.nodes.size());
  Bytes bytes;
  Packer{bytes}(tree.centre, tree.half_side, spacing, hierarchy, page_size, gps_times,
                std::array<std::uint64_t, 11>{});
  return Vlr::make("copc", 1, "COPC info", std::move(bytes));
}

Vlr make_copc_hierarchy(const Octree& tree, std::uint64_t start,
                        std::span<const std::uint32_t> sizes) {
  Bytes bytes;
  const auto add = [&](const Octree::Node& node, std::uint64_t offset, std::uint32_t size) {
    Packer{bytes}(node.depth, node.place, offset, size, node.count);
  };
  if (tree.nodes.empty()) add({}, 0, 0);
  for (std::size_t i = 0; i < tree.nodes.size(); start += sizes[i++])
    add(tree.nodes[i], start, sizes[i]);
  return Vlr::make("copc", 1000, "COPC hierarchy", std::move(bytes));
}

}  // namespace onepath::las
