#include "features/features.hpp"
#include "features/plain_kernel.hpp"

namespace onepath::points {
namespace {
ONEPATH_OPERATOR(Features);
ONEPATH_KERNEL("points.features", plain_features);
}  // namespace
}  // namespace onepath::points
