// The CPU kernel of points.features.
//
// Points are sorted along a Hilbert curve into leaves of 16. A leaf's points are searched together,
// one in each vector lane, in float32 with a proven margin; the few whose k-th and next neighbours
// fall within that margin are ordered exactly. Moments are exact integers, and the rest is the
// arithmetic of feature.hpp, so the results are those of the plain kernel, bit for bit.
#include <hwy/cache_control.h>

#include <atomic>
#include <memory>

#include "features/features.hpp"
#include "features/kernel.hpp"
#include "search/build_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/kernel_cpu.cpp"
#include <hwy/foreach_target.h>

#include "features/simd_neighborhoods-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::points::HWY_NAMESPACE {

// Results are scattered to the input's order. Their cache lines can arrive during the search.
void prefetch_rows(const FeatureColumns& columns, std::span<const Point> queries) {
  for (const float* column : columns.of) {
    if (column == nullptr) continue;
    for (const Point& query : queries) hwy::Prefetch(column + query.row);
  }
}

template <class Finder>
void describe_leaves(Finder& finder, const CpuTree& tree, const Request& request,
                     std::uint32_t begin, std::uint32_t end) {
  LeafNeighborhoods room[most_scales];
  const std::span scales(room, request.scale_count());
  for (std::uint32_t leaf = begin; leaf < end; ++leaf) {
    const std::uint32_t first = leaf * width;
    const std::span queries(tree.points + first, tree.points_under(0, leaf));
    prefetch_rows(request.columns, queries);
    for (const Scale& scale : request.smaller) prefetch_rows(scale.columns, queries);
    for (int lane = 0; lane < width; lane += lanes) finder.find(first + lane, scales);
    for (std::size_t i = 0; i < scales.size(); ++i)
      LeafFeatures(scales[i], tree.metric).store(request.scale(i).columns, queries);
  }
}

void describe_block(const Request& request, const CpuTree& tree, std::uint32_t begin,
                    std::uint32_t end) {
  if (request.by_radius()) {
    const auto finder = std::make_unique<RadiusNeighborhoods>(tree, request.squared_radius);
    return describe_leaves(*finder, tree, request, begin, end);
  }
  with_capacity_for<13, 21, 33, 65, 129, 257>(request.k, [&](auto capacity) {
    const auto finder = std::make_unique<NearestNeighborhoods<capacity>>(tree, request);
    describe_leaves(*finder, tree, request, begin, end);
  });
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onepath::points {
namespace {

HWY_EXPORT(describe_block);
HWY_EXPORT(target_name);

ONEPATH_OPERATOR(Features);
ONEPATH_KERNEL("points.features", run_features);

}  // namespace

PathTree describe(const Run& run, const Request& request) {
  run.set_result("vector_target", std::string(HWY_DYNAMIC_DISPATCH(target_name)()));
  const auto tree = build_tree<HWY_NAMESPACE::width>(run, request.cloud, request.metric);

  // Long blocks keep threads off each other's cache lines; short ones keep a small cloud parallel.
  // A radius can make any leaf slow, and a job is only cancelled between blocks.
  const std::size_t block_leaves = std::clamp<std::size_t>(tree.leaves() / 16 / run.threads(), 16,
                                                           request.by_radius() ? 32 : 1024);
  const std::size_t blocks = blocks_of(tree.leaves(), block_leaves);
  std::atomic<std::size_t> done{0};
  run.parallel_for(blocks, [&](std::size_t block) {
    const std::size_t end = std::min<std::size_t>((block + 1) * block_leaves, tree.leaves());
    HWY_DYNAMIC_DISPATCH(describe_block)(request, tree, block * block_leaves, end);
    run.progress(static_cast<double>(++done) / static_cast<double>(blocks));
  });
  return tree;
}

}  // namespace onepath::points
#endif
