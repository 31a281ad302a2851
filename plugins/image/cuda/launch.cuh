// Launches one kernel for the tasks of many jobs.
#pragma once

#include "tasks/tasks.hpp"

namespace onepath::image {

inline constexpr int block_threads = 256;

// Tiles of one size over a box, row by row. Each is one block's.
class Tiling {
 public:
  Tiling() = default;
  Tiling(Box box, int width, int height)
      : box_(box), width_(width), height_(height), columns_(blocks_of(box.x.count(), width)) {
    const std::size_t tiles = columns_ * blocks_of(box.y.count(), height);
    if (tiles > INT32_MAX) throw Error("the image is too large for one launch");
    tiles_ = static_cast<unsigned>(tiles);
  }

  Tiling(const View& image, int width, int height) : Tiling(Box{image.x, image.y}, width, height) {}

  __host__ __device__ unsigned tiles() const { return tiles_; }
  __device__ int width() const { return width_; }

  __device__ Box tile() const {
    const int x = box_.x.begin + blockIdx.x % columns_ * width_;
    const int y = box_.y.begin + blockIdx.x / columns_ * height_;
    return {{x, min(x + width_, box_.x.end), box_.x.size},
            {y, min(y + height_, box_.y.end), box_.y.size}};
  }

 private:
  Box box_;
  int width_;
  int height_;
  unsigned columns_;
  unsigned tiles_;
};

// A kernel's argument. A block works on the task blockIdx.y, unless that has fewer tiles.
template <class Task>
struct Batch {
  static constexpr unsigned capacity =
      std::min<std::size_t>(4096 / (sizeof(Task) + sizeof(Tiling)), 32);

  __device__ const Task& task() const { return tasks[blockIdx.y]; }
  __device__ const Tiling& tiling() const { return tilings[blockIdx.y]; }
  __device__ bool is_idle() const { return blockIdx.x >= tiling().tiles(); }

  Task tasks[capacity];
  Tiling tilings[capacity];
};

template <class Task>
struct Launch {
  void (*kernel)(Batch<Task>);
  Tiling tiling;
  std::size_t shared_bytes = 0;
};

// `choose(task)` gives a Launch. Neighbours in the list that have the same kernel go together.
template <class Task, class Choose>
void launch(const Run& run, std::span<const Task> tasks, Choose choose) {
  while (!tasks.empty()) {
    const auto kernel = choose(tasks[0]).kernel;
    Batch<Task> batch{};
    dim3 grid(0, 0);
    std::size_t shared_bytes = 0;
    for (; grid.y < std::min<std::size_t>(batch.capacity, tasks.size()); ++grid.y) {
      const Launch<Task> own = choose(tasks[grid.y]);
      if (own.kernel != kernel) break;
      grid.x = std::max(grid.x, own.tiling.tiles());
      shared_bytes = std::max(shared_bytes, own.shared_bytes);
      batch.tasks[grid.y] = tasks[grid.y];
      batch.tilings[grid.y] = own.tiling;
    }
    kernel<<<grid, block_threads, shared_bytes, cuda_stream(run)>>>(batch);
    check_cuda(cudaGetLastError(), "launch a kernel");
    tasks = tasks.subspan(grid.y);
  }
}

// A thread for each place of the task's box.
template <class Task>
__global__ void __launch_bounds__(block_threads)
    plain_kernel(const __grid_constant__ Batch<Task> batch) {
  if (batch.is_idle()) return;
  const Box tile = batch.tiling().tile();
  const int x = tile.x.begin + threadIdx.x % batch.tiling().width();
  const int y = tile.y.begin + threadIdx.x / batch.tiling().width();
  if (x < tile.x.end && y < tile.y.end) batch.task()(x, y);
}

template <class Task>
Launch<Task> plain_launch(const Task& task) {
  const int width = task.box().y.count() == 1 ? block_threads : 32;
  return {plain_kernel<Task>, {task.box(), width, block_threads / width}};
}

}  // namespace onepath::image
