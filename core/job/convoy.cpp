#include "job/convoy.hpp"

#include <list>

#include "errors.hpp"

namespace onepath::core {

Convoy::Outcome Convoy::run(JobPlan& plan) {
  const JobContext& context = plan.context();
  if (!context.runtime.settings().optimizations.shared_transfers) return Outcome::not_small;
  // A fault of the user's code must be that of one job.
  if (context.pipeline.step_with_user_code() != nullptr) return Outcome::not_small;
  const std::size_t common = shared_device_bytes(plan);
  const std::size_t room = fleet_.room() / fleet_.streams_per_device();
  const std::size_t own = device_bytes(plan) - common;
  const std::size_t claim = std::min(room - std::min(room, common), most_bytes);
  Member self{plan, 2 * own};  // a group's blocks are rounded up further
  if (context.pipeline.passes.size() != 1 || own > most_bytes_each || self.bytes >= claim / 2) {
    return Outcome::not_small;
  }

  std::unique_lock lock(mutex_);
  line_.push_back(&self);
  self.changed.wait(lock, [&] {
    return self.state == Member::State::waiting ? line_.front() == &self
                                                : self.state != Member::State::taken;
  });
  if (self.state == Member::State::waiting) lead(claim, common, lock);
  if (self.failure) std::rethrow_exception(self.failure);
  return self.state == Member::State::done ? Outcome::done : Outcome::group_failed;
}

std::vector<Convoy::Member*> Convoy::take_group(std::size_t claim) {
  std::vector<Member*> group;
  do {
    claim -= std::min(claim, line_.front()->bytes);
    group.push_back(line_.front());
    group.back()->state = Member::State::taken;
    line_.pop_front();
  } while (!line_.empty() && group.size() < most_jobs && line_.front()->bytes <= claim);
  if (!line_.empty()) line_.front()->changed.notify_one();
  return group;
}

void Convoy::lead(std::size_t claim, std::size_t common, std::unique_lock<std::mutex>& lock) {
  std::vector<Member*> group;
  lock.unlock();
  const onepath_status status = guarded([&] {
    Lease lease = fleet_.lease(claim + common);
    {
      const std::lock_guard taking(mutex_);
      group = take_group(claim);
    }
    std::list<Workspace> workspaces;
    std::vector<Share> shares;
    for (const Member* member : group) {
      Workspace& workspace = workspaces.emplace_back(member->plan.context().log, lease.device());
      shares.push_back(Share::of_job(member->plan, workspace, member->plan.pipeline().passes[0]));
      member->plan.context().log.edit([&](JobRecord& record) { record.group = group.size(); });
    }
    const bool may_replay = std::all_of(group.begin(), group.end(), [&](const Member* member) {
      return ChainCache::can_serve(member->plan, fleet_.backend());
    });
    run_pass(lease, group[0]->plan.pipeline().passes[0].computes, shares,
             may_replay ? &chains_ : nullptr);
  });
  lock.lock();
  if (group.empty()) group = take_group(0);  // there was no lease
  const bool is_for_all = group.size() == 1 || status == ONEPATH_DEVICE_FAULT;
  for (Member* member : group) {
    member->state = status == ONEPATH_OK ? Member::State::done : Member::State::failed;
    if (status != ONEPATH_OK && is_for_all) {
      member->failure = std::make_exception_ptr(Error(host->last_error(), status));
    }
    member->changed.notify_one();
  }
}

}  // namespace onepath::core
