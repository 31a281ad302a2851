// What a job will ask of its device, as far as its plan can tell.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

// For a job in pieces these are lower bounds: they leave out what a piece must borrow.
struct DeviceUse {
  std::size_t chunks = 1;
  std::size_t bytes = 0;
  TransferTotals uploads;
  TransferTotals downloads;
};

DeviceUse foresee_device_use(const JobPlan& plan, Fleet& fleet);

}  // namespace onepath::core
