#include "job/executor.hpp"

#include <fmt/core.h>

#include "job/cut_job.hpp"
#include "job/findings.hpp"
#include "job/memory_steps.hpp"
#include "job/pass.hpp"

namespace onepath::core {

void Executor::run(const Path& proposed, const std::function<void(const Path&)>& on_path) {
  read();
  for (std::size_t step = 0; step < context_.pipeline.steps.size(); ++step) {
    if (context_.pipeline.steps[step].role() != Role::reader) plan_.refresh(step);
  }
  path_ = confirm_path(plan_, proposed);
  while (true) {
    try {
      on_path(path_);
      attempt();
      break;
    } catch (const Error& error) {
      recover_from(error);
    }
  }
  commit();
}

void Executor::commit() {
  for (auto& entry : parts_) charge_to_writer(context_, entry.first, [&] { entry.second.flush(); });
  for (auto& entry : files_) charge_to_writer(context_, entry.first, [&] { entry.second.flush(); });
  const bool may_replace = context_.job.roster->may_replace_outputs;
  for (auto& entry : parts_) {
    std::vector<std::filesystem::path> paths;
    charge_to_writer(context_, entry.first, [&] { paths = entry.second.commit(); });
    context_.log.edit([&](JobRecord& record) {
      record.outputs.insert(record.outputs.end(), paths.begin(), paths.end());
    });
  }
  for (auto& entry : files_) {
    StagedFile& file = entry.second;
    charge_to_writer(context_, entry.first, [&] { file.commit(may_replace); });
    context_.log.edit([&](JobRecord& record) { record.outputs.push_back(file.path()); });
  }
}

void Executor::read() {
  Pool& pool = context_.runtime.host_pool();
  const StorageList needed = needed_from_readers(plan_);
  for (const std::size_t step : context_.pipeline.steps_of(Role::reader)) {
    Call& call = plan_.call(step);
    if (call.step().op->is_in_memory) continue;
    // Of a shared input, another job may need any column.
    const bool is_shared = call.step().is_shared;
    const auto load = [&] {
      for (const auto& storage : plan_[step].writes) {
        if (is_shared || contains(needed, storage)) storage->host = pool.take(storage->bytes);
      }
      run_on_host(call);
      call.drop_replaced();
      name_origins(context_, call);
      return call.planned();
    };
    plan_.replace(step, is_shared ? shared_inputs_.get(step, load) : load());
  }
  context_.log.edit([&](JobRecord& record) { record.items = plan_.items(); });
}

void Executor::run_on_host(Call& call, const std::filesystem::path& file) {
  Lease lease = context_.runtime.host_fleet().lease(0);
  Workspace workspace(context_.log, lease.device());
  const std::size_t bytes = call.planned()->scratch_bytes;
  auto* arena = static_cast<std::byte*>(bytes == 0 ? nullptr : workspace.scratch(bytes));
  call.bind(workspace, lease.stream(), {arena, bytes}, file);
  Call::launch(std::array{&call});
  note_host_step(context_, call);
  call.progress_to_end();
}

void Executor::start_over() {
  files_.clear();
  parts_.clear();
  context_.log.restart();
  plan_.plan_again(Role::compute);
  plan_.plan_again(Role::writer);
}

void Executor::attempt() {
  context_.log.edit([&](JobRecord& record) {
    record.backend = path_.backend->name();
    record.reason = path_.reason;
    record.obstacle = path_.obstacle;
  });
  Fleet& fleet = context_.runtime.fleet(*path_.backend);
  const std::size_t bytes = path_.is_device() ? device_bytes(plan_) : 0;
  const std::size_t room = std::min(fleet.room(), memory_budget_);
  if (bytes > room || (path_.obstacle && path_.obstacle->kind == Obstacle::Kind::memory)) {
    context_.log.edit([&](JobRecord& record) { record.needed_device_bytes = device_bytes(plan_); });
  }
  if (bytes > room) return run_in_chunks(fleet, room);

  // After a failure it goes alone, so that it is not taken down by another job again.
  const bool is_alone = path_.is_device() && shortages_ + faults_ > 0;
  const bool may_join = path_.is_device() && !is_alone && !context_.job.handover &&
                        context_.runtime.settings().optimizations.resident_data;
  const Convoy::Outcome outcome = may_join ? convoy_.run(plan_) : Convoy::Outcome::not_small;
  if (outcome == Convoy::Outcome::done) {
    write(context_.pipeline.passes[0]);
  } else {
    if (outcome == Convoy::Outcome::group_failed) start_over();
    Lease lease = fleet.lease(is_alone ? room : bytes);
    run_whole(lease);
  }
  context_.log.edit([](JobRecord& record) { record.chunks = 1; });
}

// The job next has the device to itself, and then it is cut into smaller and smaller chunks.
bool Executor::can_try_in_less_memory(Fleet& fleet) {
  constexpr int most_halvings = 4;
  // A pool does this by itself, but it may be a library that ran short.
  for (Device* device : fleet.devices()) {
    while (device->cache().evict()) continue;
    device->pool().release_cache();
  }
  if (++shortages_ == 1) return true;
  if (shortages_ > 1 + most_halvings || guarded([&] { CutJob::require(plan_); }) != ONEPATH_OK)
    return false;
  memory_budget_ = std::min({memory_budget_, fleet.likely_room(), device_bytes(plan_)}) / 2;
  return true;
}

// Throws unless there is a way on.
void Executor::recover_from(const Error& error) {
  const onepath_status status = error.status();
  const bool is_shortage = status == ONEPATH_OUT_OF_MEMORY;
  const bool is_fault = status == ONEPATH_DEVICE_FAULT;
  std::string cause = error.what();
  if (!path_.is_device() || !(is_shortage || is_fault || status == ONEPATH_UNAVAILABLE)) {
    throw Error(cause, status);
  }
  start_over();
  Fleet& fleet = context_.runtime.fleet(*path_.backend);
  if (is_shortage) {
    if (first_shortage_.empty()) first_shortage_ = cause;
    if (dynamic_cast<const TooLarge*>(&error) == nullptr && can_try_in_less_memory(fleet)) return;
    cause = first_shortage_;
  }
  if (context_.runtime.settings().backend != "auto") {
    // Only once: a job that itself breaks devices must not take all of them down.
    if (is_fault && ++faults_ == 1 && guarded([&] { fleet.room(); }) == ONEPATH_OK) return;
    throw Error(is_shortage ? cause + "; give it more device memory, or use --backend auto" : cause,
                status);
  }
  const std::string reason = fmt::format("{} failed ({})", path_.backend->name(), cause);
  require_cpu(plan_, reason);
  context_.log.warn(reason + "; running the job on the CPU");
  context_.log.edit([](JobRecord& record) { record.fell_back = true; });
  path_ = {&context_.runtime.registry().host_backend(), reason};
  memory_budget_ = SIZE_MAX;
}

void Executor::run_whole(Lease& lease) {
  std::optional<Workspace> workspace(std::in_place, context_.log, lease.device());
  const std::vector<Pass>& passes = context_.pipeline.passes;
  for (const Pass& pass : passes) {
    if (context_.runtime.settings().optimizations.resident_data || !path_.is_device()) {
      const Share share = Share::of_job(plan_, *workspace, pass);
      run_pass(lease, pass.computes, {&share, 1});
    } else {
      run_with_round_trips(lease, pass);
    }
    for (const std::size_t step : pass.spent) {
      for (const auto& storage : plan_[step].writes) workspace->release(*storage);
    }
    // Writing takes far longer than the device did, and others can have it meanwhile.
    if (&pass == &passes.back()) workspace.reset();
    &pass == &passes.back() ? lease.end() : lease.pause();
    write(pass);
  }
}

void Executor::run_with_round_trips(Lease& lease, const Pass& pass) {
  for (const std::size_t& step : pass.computes) {
    Workspace workspace(context_.log, lease.device());
    const Share share{plan_, workspace, plan_.plan_again(step).planned()->reads,
                      [&] { return plan_[step].writes; }};
    run_pass(lease, {&step, 1}, {&share, 1});
  }
  for (const std::size_t step : pass.writers) plan_.plan_again(step);
}

void Executor::run_in_chunks(Fleet& fleet, std::size_t room) {
  fleet.start_soon(SIZE_MAX);
  std::unique_ptr<CutJob> chunked = CutJob::of(plan_, fleet, room);
  for (const Pass& pass : context_.pipeline.passes) {
    chunked->compute(pass);
    if (&pass == &context_.pipeline.passes.back()) chunked.reset();
    write(pass);
  }
}

void Executor::write(const Pass& pass) {
  for (const std::size_t step : pass.writers) {
    try {
      std::filesystem::path temporary;
      if (const std::string& file = context_.job.files[step]; !file.empty()) {
        charge_to_writer(context_, step, [&] {
          if (context_.pipeline.steps[step].has_parts) {
            plan_.call(step).bind_parts(parts_.try_emplace(step, context_.job, step).first->second);
          } else {
            temporary = files_.try_emplace(step, file).first->second.temporary_path();
          }
        });
      }
      if (context_.pipeline.steps[step].op->is_in_memory) {
        hand_over(plan_, step);
      } else {
        run_on_host(plan_.call(step), temporary);
      }
    } catch (const Error& error) {
      throw Error(error.what());  // whatever its status, it is no failure of the device
    }
    plan_.replace(step, nullptr);
  }
  for (const std::size_t step : pass.spent) {
    if (path_.is_device()) note_unused_downloads(plan_, step);
    for (const auto& storage : plan_[step].writes) storage->host.reset();
    plan_.replace(step, nullptr);
  }
}

}  // namespace onepath::core
