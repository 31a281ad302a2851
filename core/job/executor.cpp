#include "job/executor.hpp"

#include <fmt/core.h>

#include <future>
#include <list>
#include <onepath/sdk/datum.hpp>

#include "errors.hpp"
#include "job/path_choice.hpp"
#include "job/staged_file.hpp"

namespace onepath::core {
namespace {

class Executor {
 public:
  Executor(const JobContext& context, JobRecord& record)
      : context_(context), record_(record), plan_(context) {}

  void run(std::size_t jobs_left) {
    record_.items = plan_.items();
    const Path proposed = propose_path(plan_, jobs_left);
    {
      // Readers run on the host on every path, so the device can start meanwhile.
      std::future<void> starting;
      if (proposed.backend->has_own_memory() && !proposed.backend->is_started()) {
        starting =
            std::async(std::launch::async, [&] { proposed.backend->stream(proposed.device); });
      }
      read();
    }  // a failure to start comes up again in confirm_path
    plan_.plan_again(Role::compute);
    plan_.plan_again(Role::writer);
    compute_or_fall_back(confirm_path(plan_, proposed));
    write();
  }

 private:
  Backend& cpu() const { return context_.registry.host_backend(); }

  static std::span<std::byte> arena(Workspace& workspace, std::size_t bytes) {
    return {bytes == 0 ? nullptr : static_cast<std::byte*>(workspace.scratch(bytes)), bytes};
  }

  void keep_record(const Call& call, double ms) {
    record_.steps[call.index()] = call.record();
    record_.steps[call.index()].ms = ms;
  }

  void run_on_host(Call& call, const std::filesystem::path& file = {}) {
    const double start = steady_ms();
    Workspace workspace(context_, cpu().stream(0));
    call.launch(workspace, arena(workspace, call.needs().scratch_bytes), file);
    keep_record(call, steady_ms() - start);
  }

  void read() {
    for (const auto& storage : plan_.needed_from_readers()) {
      storage->host = cpu().allocate(0, storage->bytes);
    }
    for (Call* call : plan_.calls(Role::reader)) run_on_host(*call);
    record_.items = plan_.items();
  }

  void compute_or_fall_back(const Path& path) {
    try {
      return compute(path);
    } catch (const Error& error) {
      const bool device_failed = error.status() == ONEPATH_OUT_OF_MEMORY ||
                                 error.status() == ONEPATH_DEVICE_FAULT ||
                                 error.status() == ONEPATH_UNAVAILABLE;
      if (!device_failed || path.backend == &cpu() || context_.settings.backend != "auto") throw;
      record_.fell_back = true;
      record_.reason = fmt::format("{} failed ({})", path.backend->name(), error.what());
    }
    context_.observer.on_warning(context_.job, record_.reason + "; running the job on the CPU");
    plan_.plan_again(Role::compute);
    plan_.plan_again(Role::writer);
    compute({&cpu(), 0, record_.reason});
  }

  void compute(const Path& path) {
    record_.backend = path.backend->name();
    record_.device = path.backend->has_own_memory() ? std::optional(path.device) : std::nullopt;
    record_.reason = path.reason;

    Stream& stream = path.backend->stream(path.device);
    Workspace workspace(context_, stream);
    const double begin = steady_ms();
    // A buffer that was not loaded stays absent, and the step that asks for it is refused.
    StorageList uploads = plan_.uploads();
    std::erase_if(uploads, [](const auto& storage) { return storage->host == nullptr; });
    workspace.upload(uploads);
    const std::span<std::byte> shared_arena = arena(workspace, plan_.scratch_bytes());

    // Each step is planned anew, since the one before may have settled a size.
    std::vector<std::pair<Event, Event>> spans;
    for (const Call* planned : plan_.calls(Role::compute)) {
      Call& call = plan_.plan_again(planned->index());
      for (const auto& storage : call.needs().writes) workspace.allocate(storage);
      const Event start = stream.record();
      call.launch(workspace, shared_arena);
      spans.emplace_back(start, stream.record());
      if (call.step().op->dynamic_outputs) stream.synchronize();
    }
    plan_.plan_again(Role::writer);
    workspace.download(plan_.downloads());
    stream.synchronize();

    auto span = spans.begin();
    for (const Call* call : plan_.calls(Role::compute)) {
      keep_record(*call, span->second.ms_since(span->first));
      ++span;
    }
    if (!workspace.is_device()) return;
    record_.device_span = {begin, steady_ms()};
    record_.peak_device_bytes = workspace.peak_bytes();
    record_.uploads = workspace.transfer().uploads();
    record_.downloads = workspace.transfer().downloads();
    record_.read_backs = workspace.transfer().read_backs();
  }

  void write() {
    std::list<StagedFile> files;
    for (Call* call : plan_.calls(Role::writer)) {
      run_on_host(*call, files.emplace_back(context_.job.files[call->index()]).temporary_path());
    }
    for (StagedFile& file : files) {
      file.commit();
      record_.outputs.push_back(file.path());
    }
  }

  const JobContext& context_;
  JobRecord& record_;
  JobPlan plan_;
};

}  // namespace

Settings resolve_settings(const Registry& registry, Settings settings) {
  const auto require = [&](const std::string& name) {
    try {
      Backend& backend = registry.backend_named(name);
      backend.require_device(backend.has_own_memory() ? settings.device : 0);
    } catch (const Error& error) {
      throw BackendUnavailable(
          fmt::format("the backend '{}' is unavailable: {}", name, error.what()));
    }
  };
  require("cpu");
  if (settings.backend != "auto") require(settings.backend);
  if (settings.threads == 0) {
    settings.threads =
        from_datum<int>(registry.host_backend().describe(0).find("threads")).value_or(1);
  }
  return settings;
}

JobRecord run_job(const JobContext& context, std::size_t jobs_left) {
  JobRecord record;
  record.steps.resize(context.pipeline.steps.size());
  if (context.job.skip) {
    record.status = JobRecord::Status::skipped;
  } else if (context.observer.wants_to_stop()) {
    record.error = "interrupted before it started";
  } else if (guarded([&] { Executor(context, record).run(jobs_left); }) == ONEPATH_OK) {
    record.status = JobRecord::Status::ok;
  } else {
    record.error = host->last_error();
  }
  return record;
}

}  // namespace onepath::core
