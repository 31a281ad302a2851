#include "frontend/profile_options.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "errors.hpp"

namespace onepath::frontend {
namespace {

std::optional<double> link_from(const Arguments& arguments) {
  const auto text = arguments.text("link-gbps");
  if (!text) return std::nullopt;
  double gbps = 0;
  const auto parsed = std::from_chars(text->data(), text->data() + text->size(), gbps);
  if (parsed.ptr == text->data() + text->size() && gbps > 0 && gbps <= core::most_link_gbps)
    return gbps;
  throw core::UsageError("--link-gbps must be a number such as 31.5, not '" + *text + "'");
}

}  // namespace

void add_profile_options(Arguments& arguments) {
  arguments.add_option("report", "FILE", "write a JSON report, also when jobs fail");
  arguments.add_flag("profile", "show where the time and the bytes went, and what to do about it");
  arguments.add_option("report-interval", "N", "show the profile so far after every N jobs");
  arguments.add_option("trace", "FILE", "write each thread's and stream's work, for Perfetto");
  arguments.add_option("history", "DIR",
                       "record the run for `onepath dashboard` (default: $ONEPATH_HISTORY)");
  arguments.add_option("hot-threshold", "N", "data is hot from N uses (default: 3)");
  arguments.add_option("link-gbps", "X", "the link's limit in GB/s (default: what the GPU says)");
  arguments.add_option("tracking", "on|off", "record each copy (default: on)");
}

core::ProfileSettings profile_from(const Arguments& arguments, core::ProfileSettings settings) {
  settings.print |= arguments.has("profile");
  settings.tracking = arguments.is_on("tracking").value_or(settings.tracking);
  settings.hot_threshold =
      arguments.integer("hot-threshold", 1, INT32_MAX).value_or(settings.hot_threshold);
  settings.report_interval =
      arguments.integer("report-interval", 0, INT32_MAX).value_or(settings.report_interval);
  if (const auto gbps = link_from(arguments)) settings.link_gbps = gbps;
  return settings;
}

std::filesystem::path history_from(const Arguments& arguments) {
  const char* preset = std::getenv("ONEPATH_HISTORY");
  return arguments.text("history").value_or(preset == nullptr ? "" : preset);
}

}  // namespace onepath::frontend
