// A leaf's points as queries, one in each lane, which measure other leaves in float32.
#pragma once

#include "search/warp_walk.cuh"

namespace onepath::points {

class WarpQueries {
 public:
  struct Shared {
    WarpWalk::Shared walk;
    Frame frame;
    float4 offered[warp_size];
  };

  __device__ WarpQueries(const GpuTree& tree, Shared& shared, std::uint32_t leaf)
      : point(tree.points[leaf * warp_size + lane_id()]),
        walk(tree, shared.walk, leaf, tree.box(0, leaf)),
        tree_(tree),
        shared_(shared) {
    if (lane_id() == 0) shared.frame = Frame(point, tree.metric);
    __syncwarp();
    local_ = to_local(point);
  }

  __device__ float from_origin() const { return squared_to({}); }

  __device__ bool any_reaches(const Box& box, float limit) const {
    return __any_sync(all_lanes, squared_gap(Box::around(point), box, tree_) < limit);
  }

  // Puts the points of `leaf` that some lane's limit could reach at the front of `offered`, each
  // with its lane's `tag` in w, and returns their number. The rest of `offered` is infinitely far.
  __device__ int load(std::uint32_t leaf, std::int32_t tag, float limit) const {
    const std::uint32_t place = leaf * warp_size + lane_id();
    const Point other = tree_.points[place];
    const float widest = __int_as_float(-warp_min(-__float_as_int(limit)));
    const bool near =
        place < tree_.count && squared_gap(shared_.walk.bounds, Box::around(other), tree_) < widest;
    const unsigned kept = __ballot_sync(all_lanes, near);
    const int at = near ? rank_in(kept) : warp_size - 1 - rank_in(~kept);
    const float3 local = to_local(other);
    __syncwarp();
    shared_.offered[at] = {near ? local.x : INFINITY, local.y, local.z, __int_as_float(tag)};
    __syncwarp();
    return __popc(kept);
  }

  __device__ float squared_to(float4 other) const {
    const float dx = other.x - local_.x;
    const float dy = other.y - local_.y;
    const float dz = other.z - local_.z;
    return fmaf(dz, dz, fmaf(dy, dy, dx * dx));
  }

  const Point point;
  WarpWalk walk;

 private:
  __device__ float3 to_local(const Point other) const {
    const Frame frame = shared_.frame;
    return {frame.local(other, 0), frame.local(other, 1), frame.local(other, 2)};
  }

  const GpuTree& tree_;
  Shared& shared_;
  float3 local_;
};

}  // namespace onepath::points
