#include "job/job_plan.hpp"

#include <set>

namespace onepath::core {

JobPlan::JobPlan(const JobContext& context)
    : context_(&context), calls_(context.pipeline.steps.size()) {
  for (std::size_t step = 0; step < calls_.size(); ++step) plan_again(step);
}

std::vector<Call*> JobPlan::calls(Role role) const {
  std::vector<Call*> found;
  for (const auto& call : calls_) {
    if (call->step().role() == role) found.push_back(call.get());
  }
  return found;
}

Call& JobPlan::plan_again(std::size_t step) {
  Values inputs;
  for (const Source source : context_->pipeline.steps[step].inputs) {
    inputs.push_back(calls_[source.step]->output_values()[source.output]);
  }
  calls_[step] = std::make_unique<Call>(*context_, step, std::move(inputs));
  return *calls_[step];
}

void JobPlan::plan_again(Role role) {
  for (const Call* call : calls(role)) plan_again(call->index());
}

StorageList JobPlan::read_by(std::initializer_list<Role> users, Role maker) const {
  std::set<std::shared_ptr<Storage>> read;
  for (const Role role : users) {
    for (const Call* call : calls(role))
      read.insert(call->needs().reads.begin(), call->needs().reads.end());
  }
  StorageList found;
  for (const Call* call : calls(maker)) {
    for (const auto& storage : call->needs().writes) {
      if (read.contains(storage)) found.push_back(storage);
    }
  }
  return found;
}

StorageList JobPlan::needed_from_readers() const {
  return read_by({Role::compute, Role::writer}, Role::reader);
}

StorageList JobPlan::uploads() const { return read_by({Role::compute}, Role::reader); }
StorageList JobPlan::downloads() const { return read_by({Role::writer}, Role::compute); }

std::uint64_t JobPlan::items() const {
  std::uint64_t items = 0;
  for (const Call* call : calls(Role::reader)) items += call->needs().items;
  return items;
}

std::size_t JobPlan::scratch_bytes() const {
  std::size_t bytes = 0;
  for (const Call* call : calls(Role::compute))
    bytes = std::max(bytes, call->needs().scratch_bytes);
  return bytes;
}

std::size_t JobPlan::computed_bytes() const {
  std::size_t bytes = scratch_bytes();
  for (const Call* call : calls(Role::compute)) bytes += total_bytes(call->needs().writes);
  return bytes;
}

std::size_t JobPlan::device_bytes() const { return total_bytes(uploads()) + computed_bytes(); }

std::size_t JobPlan::host_bytes(bool computes_on_host) const {
  return total_bytes(needed_from_readers()) +
         (computes_on_host ? computed_bytes() : total_bytes(downloads()));
}

double JobPlan::seconds(Role role, const std::string& flavour) const {
  double total = 0;
  for (const Call* call : calls(role)) {
    const auto& estimates = call->needs().seconds;
    if (const auto found = estimates.find(flavour); found != estimates.end())
      total += found->second;
  }
  return flavour == host_flavour ? total / context_->settings.threads : total;
}

}  // namespace onepath::core
