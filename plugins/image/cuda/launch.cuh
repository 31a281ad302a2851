// Launches one kernel for the tasks of many jobs.
#pragma once

#include "tasks/tasks.hpp"

namespace onepath::image {

inline constexpr int block_threads = 256;

// A kernel's argument. A block works on the task blockIdx.y, and ends at once if blockIdx.x is past
// that task's last tile.
template <class Task>
struct Batch {
  static constexpr unsigned capacity = std::min<std::size_t>(4096 / sizeof(Task), 32);

  __device__ const Task& own() const { return tasks[blockIdx.y]; }

  Task tasks[capacity];
};

template <class Task>
struct Launch {
  void (*kernel)(Batch<Task>);
  std::size_t blocks;
  std::size_t shared_bytes = 0;
};

// `choose(task)` gives a Launch. Neighbours in the list that have the same kernel go together.
template <class Task, class Choose>
void launch(const Run& run, std::span<const Task> tasks, Choose choose) {
  while (!tasks.empty()) {
    Batch<Task> batch{};
    Launch<Task> joint = choose(tasks[0]);
    unsigned count = 0;
    for (; count < std::min<std::size_t>(batch.capacity, tasks.size()); ++count) {
      const Launch<Task> own = choose(tasks[count]);
      if (own.kernel != joint.kernel) break;
      joint.blocks = std::max(joint.blocks, own.blocks);
      joint.shared_bytes = std::max(joint.shared_bytes, own.shared_bytes);
      batch.tasks[count] = tasks[count];
    }
    if (joint.blocks > INT32_MAX) throw Error("the image is too large for one launch");
    const dim3 grid(static_cast<unsigned>(joint.blocks), count);
    joint.kernel<<<grid, block_threads, joint.shared_bytes, cuda_stream(run)>>>(batch);
    check_cuda(cudaGetLastError(), "launch a kernel");
    tasks = tasks.subspan(count);
  }
}

// Tiles of one size over a box, row by row.
struct Tiling {
  __host__ __device__ Tiling(Box whole, int tile_width, int tile_height)
      : box(whole), width(tile_width), height(tile_height) {}

  __host__ __device__ unsigned columns() const { return (box.x.count() + width - 1) / width; }
  std::size_t tiles() const { return columns() * blocks_of(box.y.count(), height); }

  // This block's. Past the last tile, it has no rows.
  __device__ Box tile() const {
    const int x = box.x.begin + static_cast<int>(blockIdx.x % columns()) * width;
    const auto row =
        std::min<std::int64_t>(std::int64_t{blockIdx.x / columns()} * height, box.y.count());
    const int y = box.y.begin + static_cast<int>(row);
    return {{x, min(x + width, box.x.end), box.x.size},
            {y, min(y + height, box.y.end), box.y.size}};
  }

  Box box;
  int width;
  int height;
};

__host__ __device__ inline Tiling plain_tiling(Box box) {
  return box.y.count() == 1 ? Tiling(box, block_threads, 1) : Tiling(box, 32, block_threads / 32);
}

// A thread for each place of the task's box.
template <class Task>
__global__ void __launch_bounds__(block_threads)
    plain_kernel(const __grid_constant__ Batch<Task> batch) {
  const Task& task = batch.own();
  const Tiling tiling = plain_tiling(task.box());
  const Box tile = tiling.tile();
  const int x = tile.x.begin + (tiling.height == 1 ? threadIdx.x : threadIdx.x % 32);
  const int y = tile.y.begin + (tiling.height == 1 ? 0 : threadIdx.x / 32);
  if (x < tile.x.end && y < tile.y.end) task(x, y);
}

template <class Task>
Launch<Task> plain_launch(const Task& task) {
  return {plain_kernel<Task>, plain_tiling(task.box()).tiles()};
}

}  // namespace onepath::image
