#include "engine/memory_pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/foreign_buffer.hpp"
#include "errors.hpp"
#include "frontend/batch_options.hpp"
#include "frontend/messages.hpp"
#include "report/json_writer.hpp"
#include "report/units.hpp"

namespace onepath::engine {
namespace {

core::Resident place_of(const core::Values& inputs) {
  core::Resident place;
  for (const auto& value : inputs) {
    for (const core::Buffer& buffer : value->buffers) {
      const core::Resident& own = buffer.storage->resident;
      if (own.backend == nullptr) continue;
      if (place.backend != nullptr &&
          (own.backend != place.backend || own.device != place.device)) {
        throw core::UsageError("the inputs lie on different devices");
      }
      place = {own.backend, own.device};
    }
  }
  return place;
}

}  // namespace

Setup::Setup(std::shared_ptr<Engine> engine, const Words& options) : engine_(std::move(engine)) {
  static constexpr frontend::Command command{"run", "[INPUT]", "", "", nullptr};
  frontend::Arguments arguments(command, options);
  frontend::add_machine_options(arguments);
  frontend::add_pipeline_options(arguments);
  arguments.add_option("output,o", "OUT", "");
  arguments.add_flag("overwrite", "");
  arguments.parse_for_program(0, 1);
  registry_ = engine_->registry(arguments.texts("plugin-dir"));
  settings_ = frontend::settings_from(arguments);
  overrides_ = frontend::overrides_from(arguments);
  overrides_.is_in_memory = true;
  request_.inputs = arguments.operands();
  request_.out = arguments.text("output").value_or(request_.out);
  if (arguments.has("overwrite")) request_.if_exists = core::IfExists::overwrite;
}

std::shared_ptr<Machine> Setup::machine_at(const core::Resident& place) const {
  if (place.backend == nullptr) return engine_->machine(registry_, settings_);
  core::Settings pinned = settings_;
  pinned.backend = place.backend->name();
  pinned.devices = {place.device};
  if (settings_.backend != "auto" && settings_.backend != pinned.backend) {
    throw core::UsageError(fmt::format("the inputs lie on {}, and the backend is {}",
                                       pinned.backend, settings_.backend));
  }
  return engine_->machine(registry_, pinned);
}

void* Setup::input_stream(const std::string& backend, int device) const {
  return machine_at({&registry_->backend_named(backend), device})->input_stream();
}

MemoryPipeline::MemoryPipeline(std::shared_ptr<const Setup> setup, const std::string& text,
                               const std::filesystem::path& file)
    : setup_(std::move(setup)),
      pipeline_(core::Pipeline::from_text(text, setup_->registry(), setup_->overrides(), file)) {
  for (const std::size_t step : pipeline_.steps_of(Role::reader)) {
    if (pipeline_.steps[step].op->is_in_memory) input_steps_.push_back(step);
  }
  has_files_ = !setup_->request().inputs.empty() ||
               std::ranges::any_of(pipeline_.steps, &core::Operator::has_file, &core::Step::op);
}

std::vector<const core::Step*> MemoryPipeline::inputs() const {
  std::vector<const core::Step*> steps;
  steps.reserve(input_steps_.size());
  for (const std::size_t step : input_steps_) steps.push_back(&pipeline_.steps[step]);
  return steps;
}

core::Job MemoryPipeline::job_for(const core::Values& inputs) const {
  if (inputs.size() != input_steps_.size()) {
    throw core::UsageError(fmt::format("the pipeline takes {}, and was given {}",
                                       core::counted(input_steps_.size(), "input"), inputs.size()));
  }
  core::Job job{.files = Words(pipeline_.steps.size())};
  if (has_files_) {
    const core::JobList jobs = core::make_jobs(setup_->registry(), pipeline_, setup_->request());
    if (jobs.size() != 1)
      throw core::UsageError("a pipeline in memory reads one file, not a batch");
    job = jobs[0];
  }
  job.handover = std::make_shared<core::Handover>(core::Values(pipeline_.steps.size()));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    join_overlaps(*inputs[i]);
    job.handover->values[input_steps_[i]] = inputs[i];
  }
  return job;
}

std::unique_ptr<MemoryRun> MemoryPipeline::run(const core::Values& inputs, bool stays_on_device,
                                               Listener& listener) const {
  const core::Resident place = place_of(inputs);
  std::unique_ptr<MemoryRun> run(new MemoryRun(shared_from_this(), setup_->machine_at(place)));
  Machine& machine = *run->machine_;
  core::Batch& batch = run->batch_;
  batch.jobs = core::JobList(job_for(inputs));
  const core::Job& job = batch.jobs.only();
  job.handover->has_device_data = place.backend != nullptr;
  job.handover->stays_on_device = stays_on_device || place.backend != nullptr;

  Relay relay(listener);
  if (batch.run_if_brief(relay)) {
    relay.deliver();
  } else {
    relay.attend(batch.timeline, [&] {
      machine.make_room();
      batch.run(relay);
      machine.trim();
    });
  }
  run->end_ms_ = core::steady_ms();
  const auto handover = std::make_unique<core::Handover>(std::move(*job.handover));
  const core::JobRecord& record = run->record();
  if (record.status != core::JobRecord::Status::ok) {
    throw Error(frontend::about(job, record.error), record.cause);
  }
  for (const std::size_t step : pipeline_.steps_of(Role::writer)) {
    if (handover->values[step] == nullptr) continue;
    for (const core::Buffer& buffer : run->outputs_.emplace_back(handover->values[step])->buffers) {
      machine.lend(*buffer.storage);
    }
  }
  return run;
}

MemoryRun::MemoryRun(std::shared_ptr<const MemoryPipeline> pipeline,
                     std::shared_ptr<Machine> machine)
    : pipeline_(std::move(pipeline)),
      machine_(std::move(machine)),
      batch_{machine_->runtime(), pipeline_->pipeline()} {}

std::string MemoryRun::report() const {
  std::ostringstream text;
  core::Recorder recorder(batch_, batch_.pipeline.file.filename(), "0/1");
  core::ReportWriter writer(text);
  writer.add_job(0, core::to_json_line(recorder.add(batch_.jobs.only(), record())));
  writer.finish(recorder.summary(end_ms_));
  return text.str();
}

}  // namespace onepath::engine
