#include "job/job_plan.hpp"

namespace onepath::core {

JobPlan::JobPlan(const JobContext& context)
    : context_(&context),
      planned_(pipeline().steps.size()),
      calls_(planned_.size()),
      terms_(planned_.size()) {
  for (std::size_t step = 0; step < calls_.size(); ++step) plan_again(step);
  const auto has_fillings = [](const auto& planned) { return !planned->fillings.empty(); };
  if (std::any_of(planned_.begin(), planned_.end(), has_fillings)) settle_fillings();
}

// From the last step back: what is needed to fill a needed buffer is needed too.
void JobPlan::settle_fillings() {
  std::set<std::shared_ptr<Storage>> read;
  for (std::size_t step = planned_.size(); step-- > 0;) {
    std::set<Filling::Key>& needed = terms_[step].needed.emplace();
    for (const Filling& filling : planned_[step]->fillings) {
      if (!read.contains(filling.result)) continue;
      needed.insert(filling.key);
      read.insert(filling.source);
    }
    read.insert(planned_[step]->reads.begin(), planned_[step]->reads.end());
  }
  plan_again(Role::compute);
  plan_again(Role::writer);
}

JobPlan::JobPlan(const JobContext& context, const JobPlan& other)
    : context_(&context), planned_(other.planned_), calls_(planned_.size()), terms_(other.terms_) {
  for (Terms& terms : terms_) terms.window.reset();
}

Values JobPlan::inputs_of(std::size_t step) const {
  Values inputs;
  for (const Source source : pipeline().steps[step].inputs) {
    inputs.push_back(planned_[source.step]->outputs[source.output]);
  }
  return inputs;
}

Call& JobPlan::plan_again(std::size_t step) {
  calls_[step] = std::make_unique<Call>(*context_, step, inputs_of(step), terms_[step]);
  planned_[step] = calls_[step]->planned();
  return *calls_[step];
}

Call& JobPlan::refresh(std::size_t step) {
  const std::vector<Source>& sources = pipeline().steps[step].inputs;
  bool is_fresh = calls_[step] != nullptr && !calls_[step]->is_bound();
  for (std::size_t i = 0; is_fresh && i < sources.size(); ++i) {
    is_fresh =
        calls_[step]->is_fresh_for(i, *planned_[sources[i].step]->outputs[sources[i].output]);
  }
  return is_fresh ? *calls_[step] : plan_again(step);
}

void JobPlan::set_window(std::size_t step, const onepath_region& window) {
  terms_[step].window = window;
  calls_[step].reset();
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
