// `onepath run`, and `apply` and `sample`, which run pipelines of their own making.
#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "batch/report.hpp"
#include "batch_options.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "job/staged_file.hpp"
#include "pipeline/nearest_name.hpp"
#include "pipeline/shorthand.hpp"
#include "signals.hpp"

namespace onepath::cli {
namespace {

namespace fs = std::filesystem;

// Opened before any work, so that a long run does not end on a report that cannot be written.
class ReportFile {
 public:
  explicit ReportFile(const fs::path& path) : path_(path) {
    try {
      // A link, a pipe or /dev/stdout is written through, never replaced.
      const fs::file_status status = fs::symlink_status(path);
      if (!fs::exists(status) || fs::is_regular_file(status)) {
        core::remove_abandoned_files(path.parent_path());
        staged_.emplace(path);
      }
      stream_.open(staged_ ? staged_->temporary_path() : path, std::ios::binary);
      check();
    } catch (const std::exception& error) {
      throw core::UsageError(error.what());
    }
  }

  void write(const core::Batch& batch, double wall_ms) {
    core::write_report(stream_, batch, wall_ms);
    stream_.close();
    check();
    if (staged_) staged_->commit();
  }

 private:
  void check() const {
    if (stream_) return;
    throw Error(
        fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
  }

  fs::path path_;
  std::optional<core::StagedFile> staged_;
  std::ofstream stream_;
};

int run_batch(const core::Registry& registry, const core::Pipeline& pipeline,
              const core::BatchRequest& request, const core::Settings& settings, bool quiet) {
  const double start = core::steady_ms();
  std::vector<core::Job> jobs = core::make_jobs(registry, pipeline, request);
  core::Runtime runtime(registry, settings);
  core::Batch batch{runtime, pipeline, std::move(jobs)};
  catch_stop_signals();
  std::optional<ReportFile> report;
  if (!request.report.empty()) report.emplace(request.report);

  Console console(batch.jobs, quiet);
  batch.run(console);
  const std::vector<core::JobRecord>& records = batch.records;
  const double wall_ms = core::steady_ms() - start;
  console.summarize(records, wall_ms);
  if (report) report->write(batch, wall_ms);

  if (stop_signal() != 0) return 128 + stop_signal();
  const bool any_failed = std::any_of(records.begin(), records.end(), [](const auto& record) {
    return record.status == core::JobRecord::Status::failed;
  });
  return any_failed ? job_failed : success;
}

void add_run_options(Arguments& arguments) {
  add_batch_options(arguments);
  add_pipeline_options(arguments);
  arguments.add_option("report", "FILE", "write a JSON report, also when jobs fail");
  arguments.add_flag("quiet,q", "show only warnings and errors");
}

}  // namespace

int run(Arguments& arguments) {
  add_run_options(arguments);
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const core::Registry registry = arguments.load_registry();
  const core::Pipeline pipeline = pipeline_from(arguments, registry);
  return run_batch(registry, pipeline, request_from(arguments), settings_from(arguments),
                   arguments.has("quiet"));
}

int apply(Arguments& arguments) {
  add_run_options(arguments);
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const core::Registry registry = arguments.load_registry();
  core::BatchRequest request = request_from(arguments);
  request.inputs = arguments.operands();
  const core::Pipeline pipeline =
      core::take_shorthand(request.inputs, registry, request.out, overrides_from(arguments));
  return run_batch(registry, pipeline, request, settings_from(arguments), arguments.has("quiet"));
}

// A kind has samples if there are operators KIND.sample and KIND.write.
int sample(Arguments& arguments) {
  arguments.add_option("size", "N", "how many points (default: 1000000)");
  arguments.add_option("seed", "N", "another seed gives another sample (default: 0)");
  arguments.add_option("threads", "N", "CPU threads (default: all that the process may use)");
  arguments.add_flag("overwrite", "replace OUT if it exists");
  arguments.add_flag("quiet,q", "show only warnings and errors");
  if (!arguments.parse(2, 2)) return success;
  const core::Registry registry = arguments.load_registry();
  const std::string& kind = arguments.operands()[0];
  if (!registry.operators().contains(kind + ".sample")) {
    std::vector<std::string> kinds;
    for (const auto& [name, op] : registry.operators()) {
      if (name.ends_with(".sample")) kinds.push_back(name.substr(0, name.rfind('.')));
    }
    throw core::UsageError(core::unknown_name("kind of sample", kind, kinds));
  }

  core::Json source{{"op", kind + ".sample"}};
  for (const char* name : {"size", "seed"}) {
    if (const auto value = arguments.integer(name, 0, INT32_MAX)) source[name] = *value;
  }
  const core::Json sink{{"op", kind + ".write"}};
  const auto pipeline = core::Pipeline::parse({{"steps", {source, sink}}}, registry);
  const core::BatchRequest request{
      .out = arguments.operands()[1],
      .if_exists = arguments.has("overwrite") ? core::IfExists::overwrite : core::IfExists::refuse};
  core::Settings settings = settings_from(arguments);
  settings.backend = "auto";
  return run_batch(registry, pipeline, request, settings, arguments.has("quiet"));
}

}  // namespace onepath::cli
