#include "comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/text_table.hpp"
#include "report/units.hpp"

namespace onepath::cli {
using namespace frontend;
namespace {

using core::Summary;

std::string as_count(double number) {
  return core::grouped(static_cast<std::uint64_t>(std::min(number, 1e19)));
}
std::string as_gbps(double number) { return fmt::format("{:.3g} GB/s", number); }
std::string as_share(double number) { return fmt::format("{:.1f}%", number); }

class Comparison {
 public:
  explicit Comparison(const std::vector<dashboard::PageRun>& runs)
      : runs_(runs), table_(std::string("<").append(runs.size(), '>')) {
    std::vector<std::string> names{""};
    for (const dashboard::PageRun& run : runs) names.push_back(run.name);
    table_.add(names);
  }

  template <class Get>
  void add_words(const std::string& label, Get get) {
    std::vector<std::string> row{label};
    for (const dashboard::PageRun& run : runs_) row.push_back(get(run.summary));
    table_.add(row);
  }

  // A figure that is 0 in every run is left out.
  template <class Get>
  void add(const std::string& label, std::string (*format)(double), Get get) {
    if (std::all_of(runs_.begin(), runs_.end(),
                    [&](const auto& run) { return get(run.summary) == 0; }))
      return;
    const auto first = static_cast<double>(get(runs_[0].summary));
    add_words(label, [&](const Summary& run) {
      const auto value = static_cast<double>(get(run));
      if (first == 0 || value == first || format == as_share) return format(value);
      return fmt::format("({:+.0f}%) {}", 100 * (value / first - 1), format(value));
    });
  }

  std::string text() const { return table_.text(); }

 private:
  const std::vector<dashboard::PageRun>& runs_;
  TextTable table_;
};

void add_steps(Comparison& table, const std::vector<dashboard::PageRun>& runs) {
  std::vector<std::string> labels;
  for (const dashboard::PageRun& run : runs) {
    for (const core::StepTotals& step : run.summary.steps) {
      if (std::find(labels.begin(), labels.end(), step.label()) == labels.end())
        labels.push_back(step.label());
    }
  }
  for (const std::string& label : labels) {
    table.add(label, core::time_in_words, [&](const Summary& run) {
      double ms = 0;
      for (const core::StepTotals& step : run.steps) ms += step.label() == label ? step.ms : 0;
      return ms;
    });
  }
}

void add_transfers(Comparison& table) {
  table.add("Uploads", as_count, [](auto& run) { return run.transfers.total_uploads; });
  table.add("Uploaded", core::size_in_words,
            [](auto& run) { return run.transfers.total_upload_mb; });
  table.add("Upload bandwidth", as_gbps, [](auto& run) { return run.transfers.upload_gbps; });
  table.add("Downloads", as_count, [](auto& run) { return run.transfers.total_downloads; });
  table.add("Downloaded", core::size_in_words,
            [](auto& run) { return run.transfers.total_download_mb; });
  table.add("Download bandwidth", as_gbps, [](auto& run) { return run.transfers.download_gbps; });
  table.add("Redundant", core::size_in_words, [](auto& run) { return run.transfers.redundant_mb; });
  table.add("Device busy", as_share, [](auto& run) { return run.device_busy_pct; });
  table.add("Exposed transfers", as_share, [](auto& run) { return run.exposed_transfer_pct; });
}

}  // namespace

std::string comparison_text(const std::vector<dashboard::PageRun>& runs) {
  Comparison table(runs);
  table.add_words("Backends", [](const Summary& run) {
    std::vector<std::string> names;
    names.reserve(run.totals.backends.size());
    for (const auto& entry : run.totals.backends) names.push_back(entry.first);
    return fmt::format("{}", fmt::join(names, ", "));
  });
  table.add("Wall time", core::time_in_words, [](auto& run) { return run.wall_ms; });
  table.add("Jobs done", as_count, [](auto& run) { return run.totals.ok; });
  table.add("Jobs failed", as_count, [](auto& run) { return run.totals.failed; });
  table.add("Items a second", as_count, [](auto& run) {
    return core::ratio(1000 * static_cast<double>(run.totals.items), run.wall_ms);
  });
  table.add("Peak memory", core::size_in_words, [](auto& run) { return run.host.peak_memory_mb; });
  for (const core::Phase phase : core::all_phases) {
    table.add(name_of(phase), core::time_in_words,
              [phase](auto& run) { return run.totals.phases_ms[phase]; });
  }
  add_steps(table, runs);
  add_transfers(table);
  table.add_words("Bottleneck",
                  [](const Summary& run) { return run.bottleneck ? run.bottleneck->phase : ""; });
  table.add_words("Recommendations",
                  [](const Summary& run) { return std::to_string(run.recommendations.size()); });
  return table.text();
}

}  // namespace onepath::cli
