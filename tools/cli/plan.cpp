// `onepath plan` and `onepath validate`: what a run would do, without doing it.
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "frontend/batch_options.hpp"
#include "job/device_use.hpp"
#include "job/path_choice.hpp"
#include "listing.hpp"
#include "values/megabytes.hpp"

namespace onepath::cli {
namespace {

double to_mb(std::size_t bytes) { return std::round(core::in_megabytes(bytes) * 1000) / 1000; }

core::Json describe_estimates(const core::Path& path) {
  const auto ms = [](double seconds) { return std::round(seconds * 1e4) / 10; };
  core::Json all;
  for (const auto& [backend, estimate] : path.estimates) {
    all[backend] = {{"total", ms(estimate.total())},
                    {"startup", ms(estimate.startup)},
                    {"transfers", ms(estimate.transfers)},
                    {"cutting", ms(estimate.cutting)},
                    {"compute", ms(estimate.compute)}};
  }
  return all;
}

core::Json describe_plan(const core::JobContext& context, std::size_t jobs_left) {
  const core::JobPlan plan(context);
  const core::Path path = core::confirm_path(plan, core::propose_path(plan, jobs_left));
  const core::DeviceUse use =
      path.is_device() ? core::foresee_device_use(plan, context.runtime.fleet(*path.backend))
                       : core::DeviceUse();
  return {{"backend", path.backend->name()},
          {"reason", path.reason},
          {"estimates_ms", describe_estimates(path)},
          {"items", plan.items()},
          {"chunks", use.chunks},
          {"is_lower_bound", use.chunks > 1},
          {"host_mb", to_mb(core::host_bytes(plan, path))},
          {"device_mb", to_mb(use.bytes)},
          {"uploads", use.uploads.batches},
          {"upload_mb", to_mb(use.uploads.bytes)},
          {"downloads", use.downloads.batches},
          {"download_mb", to_mb(use.downloads.bytes)}};
}

}  // namespace

int plan(Arguments& arguments) {
  add_batch_options(arguments);
  add_pipeline_options(arguments);
  arguments.add_flag("json", "print JSON");
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const core::Registry registry = arguments.load_registry();
  const core::Pipeline pipeline = pipeline_from(arguments, registry);
  core::BatchRequest request = request_from(arguments);
  if (request.if_exists == core::IfExists::refuse) request.if_exists = core::IfExists::overwrite;
  const core::JobList jobs = core::make_jobs(registry, pipeline, request);
  core::Runtime runtime(registry, settings_from(arguments));

  int status = success;
  std::size_t left = jobs.unskipped();
  core::Json all = core::Json::array();
  for (std::size_t number = 0; number < jobs.size(); ++number) {
    const core::Job job = jobs[number];
    const auto outputs = core::files_of(pipeline, job, Role::writer);
    core::Json entry{{"input", job.input.empty() ? core::Json() : core::Json(job.input)},
                     {"status", job.skip ? "skipped" : "ok"},
                     {"outputs", std::vector<std::string>(outputs.begin(), outputs.end())}};
    try {
      const std::optional<core::Pipeline> drawn = pipeline.drawn_for(job.relative_path);
      const core::DryRun dry_run(runtime, drawn ? *drawn : pipeline, job);
      if (!job.skip) entry.update(describe_plan(dry_run.context(), left--));
    } catch (const Error& error) {
      entry.update({{"status", "failed"}, {"error", error.what()}});
      print_message("error", about(job, error.what()));
      status = job_failed;
    }
    all.push_back(entry);
  }

  if (arguments.has("json")) {
    print_json({{"jobs", all}});
    return status;
  }
  for (const core::Json& entry : all) {
    if (&entry != &all.front()) fmt::print("\n");
    print_listing(entry, 0);
  }
  return status;
}

int validate(Arguments& arguments) {
  add_pipeline_options(arguments);
  if (!arguments.parse(1, 1)) return success;
  const core::Registry registry = arguments.load_registry();
  const core::Pipeline pipeline = pipeline_from(arguments, registry);
  const std::size_t steps = pipeline.steps.size();
  fmt::print(
      "{}: valid, {} step{}{}\n", printable(pipeline.file.native()), steps, steps == 1 ? "" : "s",
      pipeline.passes.size() > 1 ? fmt::format(" over {} sets of values", pipeline.passes.size())
                                 : "");
  return success;
}

}  // namespace onepath::cli
