// Builds the index of a small cloud with one block, inside a kernel that goes on to use it.
//
// It sorts by the top word of each Hilbert position alone. Any order gives the same neighbours.
#pragma once

#include "search/coordinates.hpp"
#include "search/hilbert.hpp"
#include "search/warp_walk.cuh"

namespace onepath::points {

class BlockBuild {
 public:
  // All threads of the block must make one, and call `run`. `bounds` is shared memory.
  __device__ BlockBuild(const GpuTree& tree, const Coordinates& cloud, Box& bounds)
      : tree_(tree),
        cloud_(cloud),
        bounds_(bounds),
        entries_(reinterpret_cast<Entry*>(tree.points)) {}

  __device__ void run() {
    find_bounds();
    const Cells cells(bounds_, tree_.metric);
    const int first_digit = cells.first_digit_of_top_word();
    const auto lookup = [](unsigned index) { return HilbertCurve::table_entry(index); };
    for_each(cloud_.count, [&](std::uint32_t row) {
      entries_[row] = {cells.word(cloud_[row], first_digit, lookup), row};
    });
    sort();
    for_each(cloud_.count, [&](std::uint32_t place) {
      const Point point = cloud_[entries_[place].row];
      tree_.points[place] = point;
    });
    for_each(tree_.padded_count() - cloud_.count, [&](std::uint32_t i) {
      tree_.points[cloud_.count + i] = tree_.points[cloud_.count - 1];
    });
    for (int level = 0; level < tree_.levels; ++level) {
      for_each(tree_.padded_size(level), [&](std::uint32_t node) { tree_.fill_box(level, node); });
    }
  }

 private:
  // It lies where its point will.
  struct alignas(sizeof(Point)) Entry {
    std::uint64_t key;
    std::uint64_t row;
  };

  template <class Body>
  static __device__ void for_each(std::uint32_t count, Body body) {
    const std::uint32_t threads = blockDim.y * warp_size;
    for (std::uint32_t i = threadIdx.y * warp_size + lane_id(); i < count; i += threads) body(i);
    __syncthreads();
  }

  __device__ void find_bounds() {
    for_each(1, [&](std::uint32_t) { bounds_ = Box::empty(); });
    Box own = Box::empty();
    for_each(cloud_.count, [&](std::uint32_t row) { own = own.joined(Box::around(cloud_[row])); });
    for (int axis = 0; axis < 3; ++axis) {
      atomicMin(&bounds_.low.at[axis], own.low.at[axis]);
      atomicMax(&bounds_.high.at[axis], own.high.at[axis]);
    }
    __syncthreads();
  }

  // A bitonic sort in which every pair is put in rising order, so that places past the end can
  // simply be left out.
  __device__ void sort() {
    const std::uint32_t count = cloud_.count;
    for (std::uint32_t run = 1; run < count; run *= 2) {
      for (std::uint32_t gap = run; gap > 0; gap /= 2) {
        for_each((count + 2 * gap - 1) / (2 * gap) * gap, [&](std::uint32_t pair) {
          const std::uint32_t low = 2 * pair - (pair & (gap - 1));
          const std::uint32_t high = low ^ (gap == run ? 2 * gap - 1 : gap);
          if (high >= count) return;
          const Entry a = entries_[low];
          const Entry b = entries_[high];
          if (a.key < b.key || (a.key == b.key && a.row < b.row)) return;
          entries_[low] = b;
          entries_[high] = a;
        });
      }
    }
  }

  const GpuTree& tree_;
  const Coordinates& cloud_;
  Box& bounds_;
  Entry* const entries_;
};

}  // namespace onepath::points
