// reference.features: points.features with the plain kernel, which the tuned ones are held to.
#include "features/features.hpp"
#include "features/request.hpp"
#include "search/build_tree.hpp"
#include "search/plain_search.hpp"

namespace onepath::points {
namespace {

void plain_features(const Run& run) {
  constexpr int width = 16;
  const Request request(run);
  if (request.cloud.count == 0) return;
  const Tree<width> tree = build_tree<width>(run, request.cloud, request.metric);
  run.parallel_for(tree.leaves(), [&](std::size_t leaf) {
    PlainSearch<width> search(tree);
    const auto size = tree.points_under(0, static_cast<std::uint32_t>(leaf));
    for (const Point& query : std::span(tree.points + leaf * width, size)) {
      for (std::size_t i = 0; i < request.scale_count(); ++i) {
        const auto [columns, k] = request.scale(i);
        const auto& found = request.by_radius() ? search.within(query, request.squared_radius)
                                                : search.nearest(query, k);
        columns.store(query.row, sum_up(tree.points, query, found), tree.metric);
      }
    }
  });
}

struct Reference : Features {
  static Declaration declare() {
    Declaration declared = Features::declare();
    declared.name = "reference.features";
    return declared;
  }
  static void run(const Run& run) { plain_features(run); }
};

ONEPATH_OPERATOR(Reference);

}  // namespace
}  // namespace onepath::points
