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
#include "search/warp_queries.cuh"

namespace onepath::points {

template <int capacity>
class WarpNearest {
  static constexpr int batch = 8;
  using Key = Keys<capacity <= 33 ? 11 : 12>;
  using Network = MergeNetwork<capacity, batch>;
  static constexpr int most_visits = Key::slots / warp_size;
  static constexpr int row_bytes = warp_size * sizeof(std::int32_t);

 public:
  struct Shared {
    WarpQueries::Shared queries;
    std::int32_t stacks[2 * batch][warp_size];
    std::uint32_t leaves[most_visits];  // in the order of their visits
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

  __device__ const Point& query() const { return queries_.point; }

  // True in the lanes whose shortlist is certainly the k nearest.
  __device__ bool search() {
    const float slack = queries_.from_origin() * slack_per_square;
    float limit = INFINITY;
    const auto enter = [&](int, std::uint32_t, const Box& box) {
      return queries_.any_reaches(box, limit);
    };

    // One loop does all the scanning and sorting, so that the network is compiled once.
    int visits = 0;
    int scanned = 0;  // of the points on offer
    int offered = 0;
    bool walking = true;
    bool complete = false;
    do {
      if (scanned >= offered) {
        const std::uint32_t leaf = queries_.walk.next(limit, enter);
        complete = leaf == WarpWalk::finished;
        walking = !complete && visits < most_visits;
        scanned = offered = 0;
        if (walking) {
          if (lane_id() == 0) shared_.leaves[visits] = leaf;
          offered = queries_.load(leaf, visits++ * warp_size + lane_id(), limit);
        }
      }
      if (scanned < offered) push_batch(shared_.queries.offered + scanned, limit);
      scanned += batch;
      // The own leaf is sorted at once, since it gives the first limit; so is what is left at the
      // end.
      const int tolerated = walking && visits > 1 ? batch : 0;
      if (__any_sync(all_lanes, top_ >= (tolerated + 1) * row_bytes)) {
        merge();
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
      if (i >= first_key_) visit(point_of(list_[i]));
    }
  }

  // The same for the ranks from `begin` to `end`, after a search that has settled. True if the
  // points before `end` are certainly the nearest so many.
  template <class Visit>
  __device__ bool for_each_between(int begin, int end, Visit visit) const {
    const float slack = queries_.from_origin() * slack_per_square;
    bool is_separate = true;
#pragma unroll
    for (int i = 0; i < capacity - 1; ++i) {
      if (i < first_key_ + begin || i >= first_key_ + end) continue;
      visit(point_of(list_[i]));
      is_separate = distance(list_[i + 1]) >= fmaf(distance(list_[i]), Key::widening, slack);
    }
    return is_separate;
  }

  // Whether float32 puts the whole shortlist where the query lies. If so, the offsets are small.
  __device__ bool seems_coincident() const {
    return distance(list_[capacity - 2]) == 0 && queries_.from_origin() < trusted_square;
  }

 private:
  static __device__ int stack_bottom() {
    return lane_id() * static_cast<int>(sizeof(std::int32_t));
  }
  static __device__ float distance(std::int32_t key) {
    return __int_as_float(key & ~Key::slot_mask);
  }

  __device__ Point point_of(std::int32_t key) const {
    const unsigned slot = key & Key::slot_mask;
    return tree_.points[shared_.leaves[slot / warp_size] * warp_size + slot % warp_size];
  }

  __device__ std::int32_t& on_stack(int bytes) const {
    return *reinterpret_cast<std::int32_t*>(reinterpret_cast<char*>(shared_.stacks) + bytes);
  }

  __device__ void push_batch(const float4* points, float limit) {
    float4 others[batch];  // all loaded first: the compiler must assume that a push changes them
#pragma unroll
    for (int i = 0; i < batch; ++i) others[i] = points[i];
#pragma unroll
    for (const float4& other : others) {
      const float squared = queries_.squared_to(other);
      if (squared < limit) {
        on_stack(top_) = (__float_as_int(squared) & ~Key::slot_mask) | __float_as_int(other.w);
        top_ += row_bytes;
      }
    }
  }

  // Takes up to a batch of keys off each lane's stack.
  __device__ void merge() {
#pragma unroll
    for (int i = 1; i <= batch; ++i) {
      list_[capacity + i - 1] = top_ >= i * row_bytes ? on_stack(top_ - i * row_bytes) : Key::none;
    }
    top_ = max(top_ - batch * row_bytes, stack_bottom());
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
  int top_ = stack_bottom();             // in bytes, so that a push needs no address arithmetic
  std::int32_t list_[capacity + batch];  // the batch being merged follows the shortlist
};

}  // namespace onepath::points
