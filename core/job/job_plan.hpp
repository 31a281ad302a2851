// Plans all of a job's steps.
#pragma once

#include "job/call.hpp"

namespace onepath::core {

// A job's steps as far as they have been planned, by their place in the pipeline.
class JobPlan {
 public:
  // Probes the readers' files, then plans the rest.
  explicit JobPlan(const JobContext& context);
  // Starts from what `other` has planned, with no calls of its own.
  JobPlan(const JobContext& context, const JobPlan& other);

  const JobContext& context() const { return *context_; }
  const Pipeline& pipeline() const { return context_->pipeline; }
  const Planned& operator[](std::size_t step) const { return *planned_[step]; }
  Call& call(std::size_t step) const { return *calls_[step]; }
  Values inputs_of(std::size_t step) const;

  // Plan again, from the outputs that the earlier steps have now.
  Call& plan_again(std::size_t step);
  void plan_again(Role role);
  // The same, unless the step has not run and its inputs are as they were.
  Call& refresh(std::size_t step);

  // From now on, the step is planned for only that part of what it adds.
  void set_window(std::size_t step, const onepath_region& window);

  // Takes a step's outputs from elsewhere, or drops them.
  void replace(std::size_t step, std::shared_ptr<const Planned> planned);

  std::uint64_t items() const;

 private:
  void settle_fillings();

  const JobContext* context_;
  std::vector<std::shared_ptr<const Planned>> planned_;
  std::vector<std::unique_ptr<Call>> calls_;
  std::vector<Terms> terms_;
};

}  // namespace onepath::core
