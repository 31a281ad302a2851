#include "frontend/order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/batch.hpp"
#include "errors.hpp"
#include "frontend/batch_options.hpp"
#include "frontend/output_file.hpp"
#include "frontend/profile_options.hpp"
#include "pipeline/shorthand.hpp"
#include "report/report_writer.hpp"
#include "report/trace_writer.hpp"

namespace onepath::frontend {
namespace {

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

}  // namespace

void add_run_options(Arguments& arguments) {
  add_batch_options(arguments);
  add_pipeline_options(arguments);
  add_profile_options(arguments);
  arguments.add_flag("quiet,q", "show only warnings and errors");
}

void add_cluster_options(Arguments& arguments) {
  arguments.add_option("scheduler", "ADDRESS",
                       "run the jobs on the workers of this Dask scheduler");
  arguments.add_option("retries", "N", "how often a job is tried again there (default: 2)");
}

Order order_from(const Arguments& arguments) {
  return {arguments.operands()[0], request_from(arguments), settings_from(arguments),
          history_from(arguments), arguments.has("quiet")};
}

core::Pipeline shorthand_from(const Arguments& arguments, const core::Registry& registry,
                              Order& order) {
  const std::vector<std::string>& words = arguments.operands();
  std::vector<std::string>& inputs = order.request.inputs = words;
  core::Pipeline pipeline =
      core::take_shorthand(inputs, registry, order.request.out, overrides_from(arguments));
  pipeline.profile = profile_from(arguments, pipeline.profile);
  order.name =
      fmt::format("{}", fmt::join(std::span(words).first(words.size() - inputs.size()), " "));
  return pipeline;
}

core::JobList jobs_for(const core::Registry& registry, const core::Pipeline& pipeline,
                       const Order& order) {
  const core::BatchRequest& request = order.request;
  core::require_consent(pipeline, order.settings);
  core::JobList jobs = core::make_jobs(registry, pipeline, request);
  check_replaceable(request.report, core::ReportWriter::head(), "report", registry,
                    request.if_exists);
  check_replaceable(request.trace, core::TraceWriter::head, "trace", registry, request.if_exists);
  return jobs;
}

}  // namespace onepath::frontend
