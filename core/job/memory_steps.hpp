// The steps "input" and "output", by which a program gives a job its values and takes the results.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

inline constexpr const char* input_step = "input";
inline constexpr const char* output_step = "output";

// They last as long as the process.
const Operator& input_operator(const std::string& kind);
const Operator& output_operator();

// Leaves what an output step takes on the workspace's device, so that it needs no download.
void keep_on_device(const Planned& output, const Workspace& workspace);

// Gives the job its value of an output step, which then outlasts the job.
void hand_over(const JobPlan& plan, std::size_t step);

}  // namespace onepath::core
