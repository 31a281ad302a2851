#include "frontend/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/progress.hpp"
#include "report/units.hpp"

namespace onepath::frontend {

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < 0x20 || c == 0x7f; }, '?');
  return shown;
}

void print_message(std::string_view level, std::string_view text) {
  std::fputs(fmt::format("onepath: {}: {}\n", level, printable(text)).c_str(), stderr);
}

std::string about(const core::Job& job, std::string_view text) {
  return job.input.empty() ? std::string(text) : fmt::format("{}: {}", job.input, text);
}

std::string outcome_in_words(const core::Totals& totals, double wall_ms) {
  std::string line = fmt::format("{} done, {} skipped, {} failed in {}", totals.ok, totals.skipped,
                                 totals.failed, core::time_in_words(wall_ms));
  if (totals.items > 0) {
    line += fmt::format(": {} items, {}", core::grouped(totals.items),
                        rate(static_cast<double>(totals.items), wall_ms / 1000));
  }
  for (const auto& [backend, jobs] : totals.backends)
    line += fmt::format("; {} on {}", jobs, backend);
  if (totals.fell_back > 0) line += fmt::format("; {} fell back", totals.fell_back);
  return line;
}

}  // namespace onepath::frontend
