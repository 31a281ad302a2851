// Plans all of a job's steps, and sums up what they need.
#pragma once

#include "job/call.hpp"

namespace onepath::core {

// A job's steps as far as they have been planned, by their place in the pipeline.
class JobPlan {
 public:
  // Probes the readers' files, then plans the rest.
  explicit JobPlan(const JobContext& context);

  const JobContext& context() const { return *context_; }
  std::vector<Call*> calls(Role role) const;

  // Plan again, from the outputs that the earlier steps have now.
  Call& plan_again(std::size_t step);
  void plan_again(Role role);

  // Each storage comes once.
  StorageList needed_from_readers() const;
  StorageList uploads() const;
  StorageList downloads() const;

  std::uint64_t items() const;
  std::size_t scratch_bytes() const;  // the compute steps use one arena in turn
  std::size_t device_bytes() const;
  std::size_t host_bytes(bool computes_on_host) const;

  // The sum of the estimates, on the job's threads where the flavour is the host's.
  double seconds(Role role, const std::string& flavour) const;

 private:
  StorageList read_by(std::initializer_list<Role> users, Role maker) const;
  std::size_t computed_bytes() const;

  const JobContext* context_;
  std::vector<std::unique_ptr<Call>> calls_;
};

}  // namespace onepath::core
