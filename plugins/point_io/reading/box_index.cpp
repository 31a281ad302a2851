#include "point_io/reading/box_index.hpp"

namespace onepath::points::reading {

BoxIndex::BoxIndex(std::span<const Box> boxes) {
  for (std::size_t number = 0; number < boxes.size(); ++number) {
    if (!boxes[number].is_empty()) nodes_.push_back({boxes[number], {}, number});
  }
  arrange(nodes_);
}

void BoxIndex::arrange(std::span<Node> nodes) {
  if (nodes.empty()) return;
  Box whole;
  Box corners;
  for (const Node& node : nodes) {
    whole = whole.joined(node.box);
    corners = corners.joined({node.box.min, node.box.min});
  }
  const std::size_t axis = corners.side(0) >= corners.side(1) ? 0 : 1;
  const std::size_t middle = nodes.size() / 2;
  std::nth_element(nodes.begin(), nodes.begin() + std::ssize(nodes) / 2, nodes.end(),
                   [&](const Node& a, const Node& b) { return a.box.min[axis] < b.box.min[axis]; });
  nodes[middle].subtree = whole;
  arrange(nodes.first(middle));
  arrange(nodes.subspan(middle + 1));
}

bool BoxIndex::any(std::span<const Node> nodes, const Box& area, const Test& test) {
  const std::size_t middle = nodes.size() / 2;
  if (nodes.empty() || !nodes[middle].subtree.meets(area)) return false;
  return (nodes[middle].box.meets(area) && test(nodes[middle].number)) ||
         any(nodes.first(middle), area, test) || any(nodes.subspan(middle + 1), area, test);
}

std::vector<std::size_t> BoxIndex::all(const Box& area, const Test& test) const {
  std::vector<std::size_t> numbers;
  any(area, [&](std::size_t number) {
    if (test(number)) numbers.push_back(number);
    return false;
  });
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

}  // namespace onepath::points::reading
