// `onepath run`, and `apply` and `sample`, which run pipelines of their own making.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cluster.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "frontend/batch_options.hpp"
#include "frontend/profile_options.hpp"
#include "pipeline/unknown_name.hpp"
#include "signals.hpp"

namespace onepath::cli {
namespace {

int run_batch(const core::Registry& registry, const core::Pipeline& pipeline, const Order& order) {
  const double start_ms = core::steady_ms();
  core::JobList jobs = jobs_for(registry, pipeline, order);
  core::Runtime runtime(registry, order.settings);
  catch_stop_signals();
  core::Batch batch{runtime, pipeline, std::move(jobs), core::Timeline(pipeline.profile, start_ms),
                    false};
  Console console(pipeline, batch.jobs, order.quiet);
  RunWatcher watcher(batch, order, console);

  batch.run(watcher);
  console.summarize(core::steady_ms() - start_ms);
  const std::vector<std::string> errors = watcher.finish();
  for (const std::string& error : errors) print_message("error", error);
  if (stop_signal() != 0) return 128 + stop_signal();
  return console.any_failed() || !errors.empty() ? job_failed : success;
}

}  // namespace

int run(Arguments& arguments) {
  add_run_options(arguments);
  add_cluster_options(arguments);
  if (!arguments.parse(1, SIZE_MAX)) return success;
  if (wants_cluster(arguments)) hand_to_cluster(arguments);
  const core::Registry registry = arguments.load_registry();
  core::Pipeline pipeline = pipeline_from(arguments, registry);
  pipeline.profile = profile_from(arguments, pipeline.profile);
  return run_batch(registry, pipeline, order_from(arguments));
}

int apply(Arguments& arguments) {
  add_run_options(arguments);
  add_cluster_options(arguments);
  if (!arguments.parse(1, SIZE_MAX)) return success;
  if (wants_cluster(arguments)) hand_to_cluster(arguments);
  const core::Registry registry = arguments.load_registry();
  Order order = order_from(arguments);
  return run_batch(registry, shorthand_from(arguments, registry, order), order);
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
