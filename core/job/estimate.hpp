// How long a job would take on a backend, by its steps' own estimates.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

// What a path adds to reading and writing, in seconds.
struct Estimate {
  double total() const { return startup + transfers + cutting + compute; }

  double startup = 0;  // this job's share of what reading does not hide, and of the process's end
  double transfers = 0;
  double cutting = 0;
  double compute = 0;
};

Estimate estimate_on_cpu(const JobPlan& plan);
// Its start-up is shared among `jobs_left`, this one included.
Estimate estimate_on(const JobPlan& plan, const Backend& backend, std::size_t jobs_left);

// Whether it would take the CPU, and one thread would be done before another had woken.
bool is_brief(const JobPlan& plan);

// Each step's estimated time, never 0.
std::vector<double> step_weights(const JobPlan& plan, const Backend& backend);

}  // namespace onepath::core
