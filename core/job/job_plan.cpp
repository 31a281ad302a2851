#include "job/job_plan.hpp"

namespace onepath::core {

JobPlan::JobPlan(const JobContext& context)
    : context_(&context), planned_(pipeline().steps.size()), calls_(planned_.size()) {
  for (std::size_t step = 0; step < calls_.size(); ++step) plan_again(step);
}

JobPlan::JobPlan(const JobContext& context, const JobPlan& other)
    : context_(&context), planned_(other.planned_), calls_(planned_.size()) {}

Values JobPlan::inputs_of(std::size_t step) const {
  Values inputs;
  for (const Source source : pipeline().steps[step].inputs) {
    inputs.push_back(planned_[source.step]->outputs[source.output]);
  }
  return inputs;
}

Call& JobPlan::plan_again(std::size_t step) {
  std::optional<onepath_region> window;
  if (windows_.contains(step)) window = windows_.at(step);
  calls_[step] = std::make_unique<Call>(*context_, step, inputs_of(step), window);
  planned_[step] = calls_[step]->planned();
  return *calls_[step];
}

void JobPlan::plan_again(Role role) {
  for (const std::size_t step : pipeline().steps_of(role)) plan_again(step);
}

void JobPlan::replace(std::size_t step, std::shared_ptr<const Planned> planned) {
  calls_[step].reset();
  planned_[step] = std::move(planned);
}

std::uint64_t JobPlan::items() const {
  std::uint64_t items = 0;
  for (const std::size_t step : pipeline().steps_of(Role::reader)) {
    if (!pipeline().steps[step].is_shared) items += planned_[step]->items;
  }
  return items;
}

}  // namespace onepath::core
