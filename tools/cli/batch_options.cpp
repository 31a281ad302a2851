#include "batch_options.hpp"

#include <cstdlib>
#include <onepath/sdk/byte_size.hpp>

#include "errors.hpp"

namespace onepath::cli {

void add_batch_options(Arguments& arguments) {
  arguments.add_option("output,o", "OUT",
                       "the output folder (default: out); for one output, may be the file");
  arguments.add_option("backend", "NAME",
                       "auto, cpu, cuda or sim (default: $ONEPATH_BACKEND, or auto)");
  arguments.add_option("device", "N", "the GPU to use (default: 0)");
  arguments.add_option("threads", "N", "CPU threads (default: all that the process may use)");
  arguments.add_option("device-memory", "SIZE",
                       "the most GPU memory that a job may use, such as 2G");
  arguments.add_option("shard", "I/N", "take only every Nth job, from job I (counted from 0)");
  arguments.add_flag("overwrite", "replace outputs that exist");
  arguments.add_flag("skip-existing", "skip a job if all of its outputs exist");
}

core::BatchRequest request_from(const Arguments& arguments) {
  core::BatchRequest request;
  request.inputs.assign(arguments.operands().begin() + 1, arguments.operands().end());
  if (const auto out = arguments.text("output")) request.out = *out;
  if (const auto report = arguments.text("report")) request.report = *report;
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
  settings.device = static_cast<int>(arguments.integer("device", 0, 1023).value_or(0));
  settings.threads = static_cast<int>(arguments.integer("threads", 1, 4096).value_or(0));
  if (const auto size = arguments.text("device-memory")) {
    settings.device_memory = parse_byte_size(*size);
    if (!settings.device_memory) {
      throw core::UsageError("--device-memory must be a size such as 512M or 2G, not '" + *size +
                             "'");
    }
  }
  return settings;
}

}  // namespace onepath::cli
