// All that image operators ask of a path. cpu/ and cuda/ each carry these tasks out, with the same
// arithmetic. A task is plain data, so one launch can take those of many small jobs.
#pragma once

#include <span>

#include "tasks/blocks.hpp"
#include "tasks/pixel_maps.hpp"
#include "tasks/resize_taps.hpp"
#include "tasks/warp.hpp"

namespace onepath::image {

// Takes a few numbers to the backend's memory as a launch's arguments, and so with no transfer.
struct Constants {
  static constexpr int most = 28;

  ONEPATH_INLINE Box box() const { return {{0, count, count}, {0, 1, 1}}; }
  ONEPATH_INLINE void operator()(int index, int) const { to[index] = values[index]; }

  float* to;
  int count;
  float values[most];
};

// Tasks of one list do not depend on each other. `run` gives the threads or the stream.
template <class Task>
void execute(const Run& run, std::span<const Task> tasks);

template <>
void execute(const Run& run, std::span<const FindExtremes> tasks);
template <>
void execute(const Run& run, std::span<const CountBins> tasks);

// Those with a `box()`, and a function for each place in it.
#define ONEPATH_IMAGE_PLAIN_TASKS(X) \
  X(Constants) X(ResizeTaps) X(BlockMeans) X(SpreadBlocks) X(Accumulate) X(FindLevels)

#define ONEPATH_IMAGE_RULE_TASKS(X) \
  X(Stencil<Correlation>)           \
  X(Stencil<Gradient>)              \
  X(Stencil<Extreme>)               \
  X(Stencil<Median>)                \
  X(PixelMap<Conversion>)           \
  X(PixelMap<Standardization>)      \
  X(PixelMap<Stretching>)           \
  X(PixelMap<Thresholding>) X(PixelMap<Equalization>) X(PixelMap<Colouring>) X(PixelMap<Blending>)

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a type
#define ONEPATH_IMAGE_INSTANTIATE(Task) template void execute(const Run&, std::span<const Task>);

}  // namespace onepath::image
