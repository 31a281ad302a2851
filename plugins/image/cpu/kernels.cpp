// Gives each task to the CPU kernels of the widest vectors that the processor has.
#include "cpu/pieces.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rules-inl.hpp"
#include "cpu/separable-inl.hpp"
#include "cpu/warp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

template <class Task>
void execute_all(const Run& run, std::span<const Task> tasks) {
  for (const Task& task : tasks) execute_one(run, task);
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onepath::image {

template <class Task>
void execute(const Run& run, std::span<const Task> tasks) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(execute_all<Task>)(run, tasks);
}

ONEPATH_IMAGE_PLAIN_TASKS(ONEPATH_IMAGE_INSTANTIATE)
ONEPATH_IMAGE_RULE_TASKS(ONEPATH_IMAGE_INSTANTIATE)
ONEPATH_IMAGE_INSTANTIATE(Separable)
ONEPATH_IMAGE_INSTANTIATE(Warp)

}  // namespace onepath::image
#endif
