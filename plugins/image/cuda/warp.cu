// Warps on CUDA.
#include "cuda/byte_warp.cuh"

namespace onepath::image {
namespace {

Launch<Warp> choose(const Warp& task) {
  if (!task.is_common()) return plain_launch(task);
  const std::size_t tiles = warp_tiling(task).tiles();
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
  launch(run, tasks, choose);
}

}  // namespace onepath::image
