// The k nearest neighbours of one leaf's points, one query in each lane of a warp.
//
// Each point of each visited leaf is measured against all lanes at once. A lane that wants it
// pushes its key on a stack of its own in shared memory. When some stack is half full, all lanes
// run a batch through a sorting network, into a shortlist of k + 1 keys in registers, whose k-th
// key sets the lane's limit. So lanes that want different points still sort in step. float_keys.hpp
// says why the result is exact.
#pragma once

#include <utility>

#include "search/shortlist.hpp"
#include "search/warp_walk.cuh"

namespace onepath::points {

template <int capacity>
class WarpNearest {
  static constexpr int batch = 8;
  using Key = Keys<capacity <= 33 ? 11 : 12>;
  using Network = MergeNetwork<capacity, batch>;

 public:
  struct Shared {
    WarpQueries::Shared queries;
    std::int32_t stacks[2 * batch][warp_size];
    std::uint32_t leaves[Key::slots / warp_size];  // in the order of their visits
  };

  __device__ WarpNearest(const GpuTree& tree, Shared& shared, std::uint32_t leaf, int k)
      : queries_(tree, shared.queries, leaf),
        tree_(tree),
        shared_(shared),
        first_key_(capacity - 1 - k) {
    // Zeros at the front keep the k-th key in the same register for every k.
#pragma unroll
    for (int i = 0; i < capacity; ++i) list_[i] = i < first_key_ ? 0 : Key::none;
  }

  const __device__ Point& query() const { return queries_.point; }

  // True in the lanes whose shortlist is certainly the k nearest.
  __device__ bool search() {
    const float slack = queries_.from_origin() * slack_per_square;
    std::int32_t* const bottom = &shared_.stacks[0][lane_id()];
    std::int32_t* top = bottom;
    float limit = INFINITY;
    const auto enter = [&](int, std::uint32_t, const Box& box) {
      return queries_.any_reaches(box, limit);
    };

    // One loop does all the scanning and sorting, so that the network is compiled once.
    int slot = 0;
    bool walking = true;
    bool complete = false;
    do {
      if (slot % warp_size == 0) {
        const std::uint32_t leaf = queries_.walk.next(limit, enter);
        complete = leaf == WarpWalk::finished;
        walking = !complete && slot < Key::slots;
        if (walking) {
          shared_.leaves[slot / warp_size] = leaf;
          queries_.load(leaf, slot + lane_id());
        }
      }
      if (walking) {
#pragma unroll
        for (int i = 0; i < batch; ++i) {
          const float4 other = shared_.queries.leaf[slot % warp_size + i];
          const float squared = queries_.squared_to(other);
          if (squared < limit) {
            *top = (__float_as_int(squared) & ~Key::slot_mask) | __float_as_int(other.w);
            top += warp_size;
          }
        }
        slot += batch;
      }
      // The own leaf is sorted at once, since it gives the first limit; so is what is left at the
      // end.
      const int tolerated = walking && slot > warp_size ? batch : 0;
      if (__any_sync(all_lanes, top > bottom + tolerated * warp_size)) {
        merge(bottom, top);
        limit = fmaf(distance(list_[capacity - 2]), Key::widening, slack);
      }
    } while (walking);

    __syncwarp();
    return complete && distance(list_[capacity - 1]) >= limit &&
           limit + queries_.from_origin() < trusted_square;
  }

  // Calls `visit` with each of the k points of the shortlist.
  template <class Visit>
  __device__ void for_each_neighbor(Visit visit) const {
#pragma unroll
    for (int i = 0; i < capacity - 1; ++i) {
      if (i < first_key_) continue;
      const int slot = list_[i] & Key::slot_mask;
      visit(tree_.points[shared_.leaves[slot / warp_size] * warp_size + slot % warp_size]);
    }
  }

  // Whether the k-th point of the shortlist lies where the query does, as far as float32 can tell.
  __device__ bool seems_coincident() const { return distance(list_[capacity - 2]) == 0; }

 private:
  static __device__ float distance(std::int32_t key) {
    return __int_as_float(key & ~Key::slot_mask);
  }

  __device__ void merge(const std::int32_t* bottom, std::int32_t*& top) {
    const int size = static_cast<int>(top - bottom) / warp_size;
#pragma unroll
    for (int i = 0; i < batch; ++i)
      list_[capacity + i] = i < size ? top[-(i + 1) * warp_size] : Key::none;
    top -= min(size, int{batch}) * warp_size;
    run_network(std::make_index_sequence<Network::size()>());
  }

  template <std::size_t... all>
  __device__ void run_network(std::index_sequence<all...>) {
    constexpr auto pairs = Network::pairs();
    (order<pairs[all].low, pairs[all].high>(), ...);
  }

  template <int low, int high>
  __device__ void order() {
    const std::int32_t smaller = min(list_[low], list_[high]);
    list_[high] = max(list_[low], list_[high]);
    list_[low] = smaller;
  }

  WarpQueries queries_;
  const GpuTree& tree_;
  Shared& shared_;
  const int first_key_;
  std::int32_t list_[capacity + batch];  // the batch being merged follows the shortlist
};

}  // namespace onepath::points
