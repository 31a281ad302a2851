// Draws the patches of a run of points.patches.
#pragma once

#include <onepath/sdk/call.hpp>

namespace onepath::selection {

struct Patches {
  std::size_t size;
  std::vector<std::uint32_t> centers;  // the row of each
  const std::uint32_t* rows;           // `size` for each, in scratch memory
  std::size_t padded = 0;              // how many had too few points, and repeat them
};

std::size_t patches_scratch_bytes(const Call& call);

// There are none if the input has no point of its own.
Patches draw_patches(const Run& run);

}  // namespace onepath::selection
