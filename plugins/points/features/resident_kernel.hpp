// points.features for many small clouds in one CUDA launch.
#pragma once

#include <onepath/sdk.hpp>

#include <span>
#include <vector>

namespace onepath::points {

// Takes the runs for which it is faster than their own launches, and gives back the others.
std::vector<Run> run_resident_kernel(std::span<const Run> runs);

}  // namespace onepath::points
