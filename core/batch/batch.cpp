#include "batch/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "batch/admission.hpp"
#include "batch/jobs.hpp"
#include "errors.hpp"
#include "input_limits.hpp"
#include "job/executor.hpp"
#include "pipeline/path_template.hpp"
#include "profile/named_range.hpp"

namespace onepath::core {
namespace {

// Each job in flight has a thread, which mostly sleeps: the crew and the devices do the work. One
// more thread plans the next job, and waits for its admission.
class Dispatcher {
 public:
  Dispatcher(Batch& batch, Observer& observer)
      : batch_(batch),
        observer_(observer),
        admission_(batch.runtime, batch.pipeline.steps_of(Role::writer).size()),
        left_(batch.jobs.unskipped()) {
    for (const auto& entry : batch.runtime.registry().backends()) {
      convoys_.try_emplace(entry.second.get(), batch.runtime.fleet(*entry.second));
    }
  }

  void run() {
    work();
    std::unique_lock lock(mutex_);
    while (!workers_.empty()) {
      std::future<void> worker = std::move(workers_.back());
      workers_.pop_back();
      lock.unlock();
      worker.get();
      lock.lock();
    }
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (next_ < batch_.jobs.size()) {
      const std::size_t number = next_++;
      const std::size_t left = batch_.jobs.skips(number) ? left_ : left_--;
      lock.unlock();
      const Job job = batch_.jobs[number];
      JobRecord record = run_job(job, left);
      observer_.on_finished(job, record);
      if (batch_.keeps_records) batch_.records[number] = std::move(record);
      lock.lock();
    }
  }

  // Makes sure that some thread is free for the next job.
  void note_start() {
    const std::lock_guard lock(mutex_);
    if (++in_flight_ < threads_ || next_ == batch_.jobs.size()) return;
    try {
      workers_.push_back(std::async(std::launch::async, [this] { work(); }));
      ++threads_;
    } catch (const std::system_error&) {
      threads_ = SIZE_MAX;  // the system has no more to give, and those that there are will do
    }
  }

  JobRecord run_job(const Job& job, std::size_t jobs_left) {
    Admission::Ticket ticket(admission_, job.number);
    const std::optional<Pipeline> drawn = batch_.pipeline.drawn_for(job.relative_path);
    const Pipeline& pipeline = drawn ? *drawn : batch_.pipeline;
    JobLog log(job, pipeline, observer_, batch_.timeline);
    if (job.skip) {
      log.edit([](JobRecord& record) { record.status = JobRecord::Status::skipped; });
      return log.take();
    }
    std::optional<double> start_ms;
    const onepath_status status = guarded([&] {
      const JobContext context{batch_.runtime, pipeline, job, log};
      stop_before_start();
      JobPlan plan(context);
      const Path path = admit(plan, ticket, jobs_left);
      start_ms = steady_ms();
      note_start();
      const NamedRange range(batch_.runtime.registry(),
                             job.input.empty() ? "job" : job.input.c_str());
      Executor(plan, shared_inputs_, convoys_.at(path.backend)).run(path, [&](const Path& taken) {
        ticket.resize(host_bytes(plan, taken));
        tell_of_named_devices(*path.backend);
      });
    });
    JobRecord record = log.take();
    record.status = status == ONEPATH_OK ? JobRecord::Status::ok : JobRecord::Status::failed;
    if (status != ONEPATH_OK) record.error = host->last_error();
    record.cause = status;
    if (start_ms) {
      record.start_ms = *start_ms - batch_.timeline.start_ms();
      record.ms = steady_ms() - *start_ms;
      batch_.timeline.add({.kind = Span::Kind::job,
                           .name = "job",
                           .job = job.number,
                           .start_ms = *start_ms,
                           .end_ms = *start_ms + record.ms});
      const std::lock_guard lock(mutex_);
      --in_flight_;
    }
    return record;
  }

  // That `auto` finds no GPU is nothing to warn of, unless the user has said which to take.
  void tell_of_named_devices(const Backend& backend) {
    if (batch_.runtime.settings().devices.empty()) return;
    const std::optional<std::string> cause = batch_.runtime.fleet(backend).start_failure();
    if (!cause || has_told_of_devices_.exchange(true)) return;
    observer_.on_warning({},
                         "--device names one that " + backend.name() + " cannot use: " + *cause);
  }

  void stop_before_start() const {
    if (observer_.wants_to_stop()) throw Error("interrupted before it started");
  }

  Path admit(const JobPlan& plan, Admission::Ticket& ticket, std::size_t jobs_left) const {
    JobLog& log = plan.context().log;
    log.edit([&](JobRecord& record) { record.items = plan.items(); });
    Path path = propose_path(plan, jobs_left);
    log.weigh_steps(step_weights(plan, *path.backend));
    const std::size_t bytes = host_bytes(plan, path);
    if (bytes > most_bytes_) {
      throw Error(fmt::format("the job needs {} MB of memory, which is {}", bytes >> 20,
                              limits::job_bytes.refusal()),
                  ONEPATH_OUT_OF_MEMORY);
    }
    // Readers run on the host on every path, so the devices can start meanwhile.
    Fleet& fleet = batch_.runtime.fleet(*path.backend);
    if (path.is_device()) fleet.start_soon(jobs_left);

    if (bytes > batch_.runtime.settings().host_memory.value_or(SIZE_MAX)) {
      log.warn("the job needs more than --host-memory, and runs alone");
    }
    const std::optional<Limit> limit = ticket.wait(bytes, fleet, observer_);
    log.edit([&](JobRecord& record) { record.held_back_by = limit; });
    stop_before_start();
    return path;
  }

  Batch& batch_;
  Observer& observer_;
  const std::size_t most_bytes_ = limits::job_bytes.value();
  Admission admission_;
  SharedInputs shared_inputs_;
  std::map<const Backend*, Convoy> convoys_;
  std::atomic<bool> has_told_of_devices_{false};

  std::mutex mutex_;
  std::size_t next_ = 0;
  std::size_t left_;  // of the jobs from `next_` on, those that are not skipped
  std::size_t in_flight_ = 0;
  std::size_t threads_ = 1;
  std::vector<std::future<void>> workers_;
};

}  // namespace

void require_consent(const Pipeline& pipeline, const Settings& settings) {
  const Step* step = pipeline.step_with_user_code();
  if (step == nullptr || settings.allow_code) return;
  throw UsageError(step->label() +
                   " runs code that comes with the pipeline; if you trust it, give --allow-code");
}

bool Batch::run_if_brief(Observer& observer) {
  require_consent(pipeline, runtime.settings());
  const auto is_for_files = [](const Step& step) {
    return step.role() != Role::compute && !step.op->is_in_memory;
  };
  if (std::ranges::any_of(pipeline.steps, is_for_files) || pipeline.has_random()) return false;
  JobLog log(jobs.only(), pipeline, observer, timeline);
  const JobContext context{runtime, pipeline, jobs.only(), log};
  JobPlan plan(context);
  if (!is_brief(plan)) return false;
  const double start_ms = steady_ms();
  const Crew::Bypass alone;
  SharedInputs none;
  Convoy convoy(runtime.host_fleet());
  const bool is_named = runtime.settings().backend != "auto";
  Executor(plan, none, convoy)
      .run({&runtime.registry().host_backend(),
            is_named ? "asked for by name" : "too small to gain from a GPU"},
           [](const Path&) {});
  JobRecord& record = records.emplace_back(log.take());
  record.status = JobRecord::Status::ok;
  record.ms = steady_ms() - start_ms;
  return true;
}

void Batch::run(Observer& observer) {
  require_consent(pipeline, runtime.settings());
  std::set<std::filesystem::path> folders;
  for (std::size_t number = 0; number < jobs.size(); ++number) {
    for (const auto& file : files_of(pipeline, jobs[number], Role::writer))
      folders.insert(before_part(file).parent_path());
  }
  std::for_each(folders.begin(), folders.end(), remove_abandoned_files);
  records.assign(keeps_records ? jobs.size() : 0, {});
  Dispatcher(*this, observer).run();
  std::for_each(folders.begin(), folders.end(), flush_names);
  jobs.roster().forget_state();
}

}  // namespace onepath::core
