// Warps on CUDA.
#include "cuda/byte_warp.cuh"

namespace onepath::image {
namespace {

Launch<Warp> choose_warp(const Warp& task) {
  const int side = task.is_common() ? warp_tile_side(task.mapping) : 0;
  if (side == 0) return plain_launch(task);
  const Tiling tiles(task.to, side, side);
  if (task.weighting.mode == Weighting::Mode::alpha) {
    return task.to.channels == 4 ? Launch<Warp>{byte_warp_kernel<4, true>, tiles}
                                 : plain_launch(task);
  }
  constexpr std::array kernels{byte_warp_kernel<1, false>, byte_warp_kernel<2, false>,
                               byte_warp_kernel<3, false>, byte_warp_kernel<4, false>};
  return {kernels[task.to.channels - 1], tiles};
}

}  // namespace

template <>
void execute(const Run& run, std::span<const Warp> tasks) {
  launch(run, tasks, choose_warp);
}

}  // namespace onepath::image
