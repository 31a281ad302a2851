// `onepath plan` and `onepath validate`: what a run would do, without doing it.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "batch/report.hpp"
#include "batch_options.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "job/executor.hpp"
#include "job/path_choice.hpp"
#include "listing.hpp"

namespace onepath::cli {
namespace {

core::Json describe_plan(const core::JobContext& context, std::size_t jobs_left) {
  const core::JobPlan plan(context);
  const core::Path path = core::confirm_path(plan, core::propose_path(plan, jobs_left));
  const bool on_device = path.backend->has_own_memory();
  const core::StorageList uploads = on_device ? plan.uploads() : core::StorageList();
  const core::StorageList downloads = on_device ? plan.downloads() : core::StorageList();
  return {{"backend", path.backend->name()},
          {"device", on_device ? core::Json(path.device) : core::Json()},
          {"reason", path.reason},
          {"items", plan.items()},
          {"host_mb", core::to_mb(plan.host_bytes(!on_device))},
          {"device_mb", core::to_mb(on_device ? plan.device_bytes() : 0)},
          {"uploads", uploads.empty() ? 0 : 1},
          {"upload_mb", core::to_mb(core::total_bytes(uploads))},
          {"downloads", downloads.empty() ? 0 : 1},
          {"download_mb", core::to_mb(core::total_bytes(downloads))}};
}

}  // namespace

int plan(Arguments& arguments) {
  add_batch_options(arguments);
  arguments.add_flag("json", "print JSON");
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const core::Registry registry = arguments.load_registry();
  const auto pipeline = core::Pipeline::load(arguments.operands()[0], registry);
  core::BatchRequest request = request_from(arguments);
  if (request.if_exists == core::IfExists::refuse) request.if_exists = core::IfExists::overwrite;
  const std::vector<core::Job> jobs = core::make_jobs(registry, pipeline, request);
  const core::Settings settings = core::resolve_settings(registry, settings_from(arguments));

  int status = success;
  std::size_t left = core::count_unskipped(jobs);
  core::Observer silent;
  core::Json all = core::Json::array();
  for (const core::Job& job : jobs) {
    const auto outputs = core::files_of(pipeline, job, Role::writer);
    core::Json entry{{"input", job.input.empty() ? core::Json() : core::Json(job.input.string())},
                     {"status", job.skip ? "skipped" : "ok"},
                     {"outputs", std::vector<std::string>(outputs.begin(), outputs.end())}};
    try {
      if (!job.skip)
        entry.update(describe_plan({registry, pipeline, settings, job, silent}, left--));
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
  if (!arguments.parse(1, 1)) return success;
  const core::Registry registry = arguments.load_registry();
  const auto pipeline = core::Pipeline::load(arguments.operands()[0], registry);
  const std::size_t steps = pipeline.steps.size();
  fmt::print("{}: valid, {} step{}\n", printable(pipeline.file.native()), steps,
             steps == 1 ? "" : "s");
  return success;
}

}  // namespace onepath::cli
