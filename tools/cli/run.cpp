// `onepath run`, and `apply` and `sample`, which run pipelines of their own making.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "batch_options.hpp"
#include "commands.hpp"
#include "errors.hpp"
#include "pipeline/nearest_name.hpp"
#include "pipeline/shorthand.hpp"
#include "profile_options.hpp"
#include "report/trace_writer.hpp"
#include "run_watcher.hpp"
#include "signals.hpp"

namespace onepath::cli {
namespace {

struct Order {
  std::string name;  // of the pipeline
  core::BatchRequest request;
  core::Settings settings;
  std::filesystem::path history{};
  bool quiet = false;
};

// One file that cannot be stored does not cost the others.
template <class Store>
bool try_to(Store store) {
  if (guarded(store) == ONEPATH_OK) return true;
  print_message("error", host->last_error());
  return false;
}

// `--trace tiles/*.laz` is an easy slip, and must not cost a tile.
void check_replaceable(const std::filesystem::path& file, std::string_view head, const char* kind,
                       const core::Registry& registry, core::IfExists if_exists) {
  if (!holds_other_content(file, head)) return;
  const bool is_data = std::ranges::any_of(registry.operators(), [&](const auto& entry) {
    return entry.second.role == Role::reader && entry.second.handles(registry.extension_of(file));
  });
  if (!is_data && if_exists == core::IfExists::overwrite) return;
  throw core::UsageError(fmt::format("{} exists, and is no {}; give --{} another file{}",
                                     file.string(), kind, kind, is_data ? "" : ", or --overwrite"));
}

int run_batch(const core::Registry& registry, const core::Pipeline& pipeline, const Order& order) {
  const double start_ms = core::steady_ms();
  core::require_consent(pipeline, order.settings);
  std::vector<core::Job> jobs = core::make_jobs(registry, pipeline, order.request);
  const core::BatchRequest& request = order.request;
  check_replaceable(request.report, core::ReportWriter::head(), "report", registry,
                    request.if_exists);
  check_replaceable(request.trace, core::TraceWriter::head, "trace", registry, request.if_exists);
  core::Runtime runtime(registry, order.settings);
  catch_stop_signals();
  std::optional<OutputFile> trace_file;
  std::optional<core::TraceWriter> trace;
  core::Batch batch{runtime, pipeline, std::move(jobs), core::Timeline(pipeline.profile, start_ms),
                    false};
  if (!order.request.trace.empty()) {
    trace.emplace(trace_file.emplace(order.request.trace).stream(), start_ms, batch.jobs);
    batch.timeline.listen(*trace);
  }
  Console console(pipeline, batch.jobs, order.quiet);
  RunWatcher watcher(batch, order.request, order.name, order.history, console);

  batch.run(watcher);
  console.summarize(core::steady_ms() - start_ms);
  bool is_all_stored = try_to([&] { watcher.finish(); });
  if (trace) {
    trace->finish();
    is_all_stored &= try_to([&] { trace_file->commit(); });
  }
  if (stop_signal() != 0) return 128 + stop_signal();
  return console.any_failed() || !is_all_stored ? job_failed : success;
}

void add_run_options(Arguments& arguments) {
  add_batch_options(arguments);
  add_pipeline_options(arguments);
  add_profile_options(arguments);
  arguments.add_flag("quiet,q", "show only warnings and errors");
}

int run_as_asked(const Arguments& arguments, const core::Registry& registry,
                 core::Pipeline pipeline, std::string name, core::BatchRequest request) {
  pipeline.profile = profile_from(arguments, pipeline.profile);
  return run_batch(registry, pipeline,
                   {std::move(name), std::move(request), settings_from(arguments),
                    history_from(arguments), arguments.has("quiet")});
}

}  // namespace

int run(Arguments& arguments) {
  add_run_options(arguments);
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const core::Registry registry = arguments.load_registry();
  core::Pipeline pipeline = pipeline_from(arguments, registry);
  return run_as_asked(arguments, registry, std::move(pipeline), arguments.operands()[0],
                      request_from(arguments));
}

int apply(Arguments& arguments) {
  add_run_options(arguments);
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const core::Registry registry = arguments.load_registry();
  core::BatchRequest request = request_from(arguments);
  request.inputs = arguments.operands();
  core::Pipeline pipeline =
      core::take_shorthand(request.inputs, registry, request.out, overrides_from(arguments));
  const auto operators =
      std::span(arguments.operands()).first(arguments.operands().size() - request.inputs.size());
  return run_as_asked(arguments, registry, std::move(pipeline),
                      fmt::format("{}", fmt::join(operators, " ")), request);
}

// A kind has samples if there are operators KIND.sample and KIND.write.
int sample(Arguments& arguments) {
  arguments.add_option("size", "N",
                       "how many points (default: 1000000), or an image's width (1024)");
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
  return run_batch(registry, pipeline,
                   {.request = request, .settings = settings, .quiet = arguments.has("quiet")});
}

}  // namespace onepath::cli
