#include "frontend/batch_options.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <onepath/sdk/byte_size.hpp>
#include <sstream>

#include "errors.hpp"

namespace onepath::frontend {
namespace {

std::optional<std::size_t> size_from(const Arguments& arguments, const char* name) {
  const auto text = arguments.text(name);
  if (!text) return std::nullopt;
  if (const auto size = parse_byte_size(*text)) return size;
  throw core::UsageError(
      fmt::format("--{} must be a size such as 512M or 2G, not '{}'", name, *text));
}

std::vector<int> devices_from(const Arguments& arguments) {
  const auto list = arguments.text("device");
  if (!list) return {};
  std::vector<int> devices;
  std::istringstream items(*list + ",");
  for (std::string item; std::getline(items, item, ',');) {
    const auto index = parse_integer(item);
    if (!index || *index > 1023) {
      throw core::UsageError("--device must be one or more numbers such as 0 or 0,1, not '" +
                             *list + "'");
    }
    devices.push_back(static_cast<int>(*index));
  }
  return devices;
}

}  // namespace

void add_pipeline_options(Arguments& arguments) {
  arguments.add_repeated_option("set", "NAME=VALUE",
                                "override a value of params, sweep or random; may be repeated");
  arguments.add_option("seed", "N", "of the pipeline's random values (default: 0)");
}

core::Overrides overrides_from(const Arguments& arguments) {
  return {arguments.texts("set"), arguments.integer("seed", 0, UINT64_MAX).value_or(0)};
}

core::Pipeline pipeline_from(const Arguments& arguments, const core::Registry& registry) {
  return core::Pipeline::load(arguments.operands()[0], registry, overrides_from(arguments));
}

void add_machine_options(Arguments& arguments) {
  arguments.add_option("backend", "NAME",
                       "auto, cpu, cuda or sim (default: $ONEPATH_BACKEND, or auto)");
  arguments.add_option("device", "N,...", "the GPUs to use (default: all)");
  arguments.add_option("threads", "N", "CPU threads (default: all that the process may use)");
  arguments.add_option("device-memory", "SIZE", "the most memory to use on each GPU, such as 2G");
  arguments.add_option("host-memory", "SIZE",
                       "start no job that would take those in flight past this");
  arguments.add_option("jobs", "N",
                       "the most jobs in flight (default: what keeps the machine busy)");
  arguments.add_option("pinning", "on|off",
                       "lock the memory that is copied in place (default: on)");
  arguments.add_flag("allow-code", "let `kernel` steps run the pipeline's own code");
}

void add_batch_options(Arguments& arguments) {
  arguments.add_option("output,o", "OUT",
                       "the output folder (default: out); for one output, may be the file");
  add_machine_options(arguments);
  arguments.add_option("shard", "I/N", "take only every Nth job, from job I (counted from 0)");
  arguments.add_flag("overwrite", "replace outputs that exist");
  arguments.add_flag("skip-existing", "skip a job if all of its outputs exist");
}

core::BatchRequest request_from(const Arguments& arguments) {
  core::BatchRequest request;
  const std::vector<std::string>& operands = arguments.operands();
  request.inputs.assign(operands.begin() + 1, operands.end());
  if (const auto out = arguments.text("output")) request.out = *out;
  if (const auto report = arguments.text("report")) request.report = *report;
  if (const auto trace = arguments.text("trace")) request.trace = *trace;
  if (arguments.has("overwrite") && arguments.has("skip-existing")) {
    throw core::UsageError("give --overwrite or --skip-existing, not both");
  }
  if (arguments.has("overwrite")) request.if_exists = core::IfExists::overwrite;
  if (arguments.has("skip-existing")) request.if_exists = core::IfExists::skip;
  if (const auto shard = arguments.text("shard")) {
    const std::size_t slash = shard->find('/');
    const auto index = parse_integer(shard->substr(0, slash));
    const auto count = parse_integer(shard->substr(slash + 1));
    if (!index || !count || *index >= *count) {
      throw core::UsageError("--shard must be I/N with I from 0 to N - 1, not '" + *shard + "'");
    }
    request.shard = *index;
    request.shards = *count;
  }
  return request;
}

core::Settings settings_from(const Arguments& arguments) {
  core::Settings settings;
  const char* preset = std::getenv("ONEPATH_BACKEND");
  if (preset != nullptr && *preset != '\0') settings.backend = preset;
  settings.backend = arguments.text("backend").value_or(settings.backend);
  settings.devices = devices_from(arguments);
  settings.threads = static_cast<int>(arguments.integer("threads", 1, 4096).value_or(0));
  settings.jobs = arguments.integer("jobs", 1, 4096).value_or(0);
  settings.device_memory = size_from(arguments, "device-memory");
  settings.host_memory = size_from(arguments, "host-memory");
  settings.allow_code = arguments.has("allow-code");
  settings.optimizations.pinned_memory = arguments.is_on("pinning").value_or(true);
  return settings;
}

}  // namespace onepath::frontend
