#include "io/las_cloud.hpp"

#include <atomic>

namespace onepath::points {

las::ParallelFor codec_threads(const Run& run) {
  return [run](std::size_t count, const std::function<void(std::size_t)>& body) {
    std::atomic<std::size_t> done{0};
    run.parallel_for(count, [&](std::size_t item) {
      body(item);
      run.progress(static_cast<double>(++done) / static_cast<double>(count));
    });
  };
}

}  // namespace onepath::points
