// How a call's kernel is queued, run and timed.
#include "errors.hpp"
#include "job/call.hpp"
#include "profile/named_range.hpp"

namespace onepath::core {

void Call::bind(Workspace& workspace, Stream& queue, std::span<std::byte> arena,
                const std::filesystem::path& file) {
  for (const Derivation& derived : planned_->derivations) workspace.reserve(derived);
  workspace_ = &workspace;
  queue_ = &queue;
  arena_ = arena;
  device = queue.device();
  stream = queue.native();
  if (!file.empty()) path_ = file;
  path = path_.c_str();
}

bool Call::can_run_many() const {
  return step_.op->kernel(queue().backend().flavour()).run_many != nullptr;
}

void Call::add_accesses(std::vector<onepath_access>& accesses) const {
  for (const auto& storage : planned_->reads) {
    const void* memory = workspace_->memory_of(*storage).get();
    if (memory == nullptr)
      throw Error(step_.label() + " reads a buffer that its first plan did not");
    accesses.push_back({memory, 0});
  }
  for (const auto& storage : planned_->writes) {
    if (const void* memory = workspace_->memory_of(*storage).get()) accesses.push_back({memory, 1});
  }
  if (!arena_.empty()) accesses.push_back({arena_.data(), 1});
}

void Call::launch(std::span<Call* const> calls) {
  std::vector<onepath_access> accesses;
  for (const Call* call : calls) call->add_accesses(accesses);
  calls[0]->company_.assign(calls.begin(), calls.end());
  const auto run = [](void* call) {
    return guarded([call] { static_cast<Call*>(call)->run_kernel(); });
  };
  const NamedRange range(calls[0]->context().runtime.registry(), calls[0]->step_.op->name.c_str());
  calls[0]->queue().launch(run, calls[0], accesses);
}

void Call::run_kernel() {
  const std::string flavour = queue().backend().flavour();
  const onepath_kernel& kernel = step_.op->kernel(flavour);
  const auto run = [&] {
    if (const onepath_status status = guarded([this] { progress(0); })) return status;
    return company_.size() == 1 ? kernel.run(this)
                                : kernel.run_many(company_.data(), company_.size());
  };
  if (flavour != host_flavour) return invoke(run);
  run_on_crew(run, workspace().device().is_host() ? Span::Kind::work : Span::Kind::help);
}

void Call::run_on_crew(const std::function<onepath_status()>& function, Span::Kind kind) {
  context().runtime.crew().run(context().log.rank(), [&] {
    const WaitMeter::Stint stint(wait_meter());
    const double start = steady_ms();
    invoke(function);
    const double end = steady_ms();
    ms_on_crew_ = end - start;
    tell_of(kind, start, end);
  });
}

WaitMeter* Call::wait_meter() const {
  const bool is_tracked = context().log.timeline().tracker().is_enabled();
  return is_tracked && step_.op->has_file() ? &wait_meter_ : nullptr;
}

void Call::tell_of(Span::Kind kind, double start_ms, double end_ms) const {
  const JobLog& log = context().log;
  log.timeline().add(
      {kind, phase_of(step_.role()), step_.op->name, log.number(), start_ms, end_ms});
}

}  // namespace onepath::core
