#include "frontend/profile_text.hpp"

#include <fmt/format.h>

#include "frontend/messages.hpp"
#include "frontend/text_table.hpp"
#include "report/units.hpp"

namespace onepath::frontend {
namespace {

using core::grouped;
using core::size_in_words;
using core::Summary;
using core::time_in_words;

constexpr std::size_t listed = 5;

template <class T>
std::span<const T> first_few(const std::vector<T>& all) {
  return std::span(all).first(std::min(all.size(), listed));
}

std::string share(double percent) { return fmt::format("{:.1f}%", percent); }

std::string heading(const Summary& summary) {
  return printable(fmt::format("Profile{}{}{}: {}", summary.pipeline.empty() ? "" : " of ",
                               summary.pipeline, summary.interrupted ? " (interrupted)" : "",
                               outcome_in_words(summary.totals, summary.wall_ms))) +
         "\n";
}

std::string phases(const Summary& summary) {
  TextTable table("<>><");
  table.add({"Phase", "Time", "Share"});
  for (const core::Phase phase : core::all_phases) {
    const double percent = summary.phases_pct[phase];
    table.add({name_of(phase), time_in_words(summary.totals.phases_ms[phase]), share(percent),
               std::string(std::lround(percent * 0.4), '#')});
  }
  return table.text();
}

std::string steps(const Summary& summary) {
  TextTable table("<>>>>");
  table.add({"Step", "Time", "Share", "Runs", "Each"});
  for (const core::StepTotals& step : summary.steps) {
    table.add({step.label(), time_in_words(step.ms),
               share(core::percent(step.ms, summary.totals.phases_ms.sum())), grouped(step.runs),
               time_in_words(core::ratio(step.ms, static_cast<double>(step.runs)))});
  }
  return table.text();
}

std::string copies(const core::TransferFigures& transfers) {
  const auto& link = transfers.link_gbps;
  TextTable table("<>>>><");
  const auto add = [&](const char* name, std::uint64_t count, double mb, double ms, double gbps) {
    table.add(
        {name, grouped(count), size_in_words(mb), time_in_words(ms),
         fmt::format("{:.3g} GB/s", gbps),
         link ? fmt::format("{:.0f}% of the link's {:.3g} GB/s", core::percent(gbps, *link), *link)
              : ""});
  };
  table.add({"Transfers", "Count", "Size", "Time", "Bandwidth",
             link ? "" : "(--link-gbps sets a limit beside it)"});
  add("uploads", transfers.total_uploads, transfers.total_upload_mb, transfers.upload_ms,
      transfers.upload_gbps);
  add("downloads", transfers.total_downloads, transfers.total_download_mb, transfers.download_ms,
      transfers.download_gbps);
  table.add({"redundant", grouped(transfers.redundant_uploads),
             size_in_words(transfers.redundant_mb), time_in_words(transfers.redundant_ms), "",
             fmt::format("{:.0f}% of the uploaded bytes", transfers.potential_savings_pct)});
  table.add({"cache hits", grouped(transfers.cache_hits)});
  table.add({"cache misses", grouped(transfers.cache_misses)});
  table.add({"read-backs", grouped(transfers.total_read_backs)});
  return table.text();
}

std::string hot_data(const std::vector<core::HotFigures>& all) {
  if (all.empty()) return "";
  TextTable table("<>>>>");
  table.add({"Hot data", "Size", "Uses", "Uploads", "Redundant"});
  for (const core::HotFigures& data : first_few(all)) {
    table.add({data.key, size_in_words(data.mb), grouped(data.uses), grouped(data.uploads),
               size_in_words(data.redundant_mb)});
  }
  if (all.size() > listed) table.add({fmt::format("and {} more", all.size() - listed)});
  return fmt::format("\n{}", table.text());
}

std::string transfers(const Summary& summary) {
  if (!summary.settings.tracking) return "  Transfers were not tracked.\n";
  if (summary.transfers.total_uploads + summary.transfers.total_downloads == 0) {
    return "  No transfers: nothing was copied to or from a device.\n";
  }
  return fmt::format("{}  The device ran kernels {:.0f}% of its time, and only copies {:.0f}%.\n{}",
                     copies(summary.transfers), summary.device_busy_pct,
                     summary.exposed_transfer_pct, hot_data(summary.transfers.hot_data));
}

std::string failures(const Summary& summary) {
  if (summary.failures.empty()) return "";
  std::string text = "\nFailed:\n";
  for (const core::JobInBrief& job : first_few(summary.failures)) {
    text += fmt::format("  {}{}{}\n", printable(job.input), job.input.empty() ? "" : ": ",
                        printable(job.error));
  }
  if (summary.totals.failed > listed)
    text += fmt::format("  and {} more\n", grouped(summary.totals.failed - listed));
  return text;
}

std::string in_words(const core::Bottleneck& bottleneck) {
  return fmt::format(
      "{}{}, {:.0f}% of the run",
      bottleneck.phase == "other" ? "start-up, planning and waiting" : bottleneck.phase,
      bottleneck.step.empty() ? "" : fmt::format(" ({})", bottleneck.step), bottleneck.wall_pct);
}

std::string advice(const Summary& summary) {
  std::string text;
  if (summary.bottleneck)
    text = fmt::format("Bottleneck: {}\n", printable(in_words(*summary.bottleneck)));
  if (summary.recommendations.empty()) return text + "No recommendations.\n";
  for (const core::Recommendation& one : summary.recommendations) {
    text += fmt::format("\n{}: would save about {} ({:.0f}%)\n  Evidence: {}\n  Remedy: {}\n",
                        printable(one.title), time_in_words(one.saving_ms),
                        core::percent(one.saving_ms, summary.wall_ms), printable(one.evidence),
                        printable(one.remedy));
  }
  return text;
}

}  // namespace

std::string profile_text(const Summary& summary) {
  return fmt::format("{}\n{}\n{}\n{}{}\n{}", heading(summary), phases(summary), steps(summary),
                     transfers(summary), failures(summary), advice(summary));
}

}  // namespace onepath::frontend
