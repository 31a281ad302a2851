#include "report/merger.hpp"

#include <algorithm>
#include <cstdlib>

#include "report/recommendations.hpp"
#include "report/report_writer.hpp"
#include "report/units.hpp"

namespace onepath::core {
namespace {

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

void add_host(HostFigures& sum, const HostFigures& part) {
  sum.threads += part.threads;
  sum.usable_threads += part.usable_threads;
  sum.peak_memory_mb = std::max(sum.peak_memory_mb, part.peak_memory_mb);
  append(sum.devices, part.devices);
}

// A remedy may name any part's limit.
void add_settings(SettingFigures& sum, const SettingFigures& part) {
  if (!sum.jobs) sum.jobs = part.jobs;
  if (!sum.device_memory_mb) sum.device_memory_mb = part.device_memory_mb;
  if (!sum.host_memory_mb) sum.host_memory_mb = part.host_memory_mb;
  sum.pinning &= part.pinning;
  sum.tracking |= part.tracking;
  append(sum.shards, part.shards);
}

void add_device_shares(Summary& sum, const Summary& part) {
  const double weight = ratio(part.device_span_ms, sum.device_span_ms + part.device_span_ms);
  sum.device_busy_pct = std::lerp(sum.device_busy_pct, part.device_busy_pct, weight);
  sum.exposed_transfer_pct = std::lerp(sum.exposed_transfer_pct, part.exposed_transfer_pct, weight);
  sum.device_span_ms += part.device_span_ms;
}

}  // namespace

void Merger::add_job(const JobFigures& job, const Json& stored) {
  tally_.add(job);
  jobs_.emplace(job.input.value_or(""), to_line(stored));
}

void Merger::add_summary(const Summary& part) {
  add_summary(part, std::to_string(devices_.size()), 0);
}

void Merger::add_summary(const Summary& part, const std::string& process, double start_ms) {
  part.timeline.add_to(activity_, start_ms);
  const auto [known, is_new] = devices_.try_emplace(process);
  HostFigures added = part.host;
  if (!is_new) added.threads = added.usable_threads = 0;
  std::erase_if(added.devices, [&devices = known->second](const AnyObject& device) {
    return !devices.insert(device.text).second;
  });
  if (!sum_) {
    sum_ = part;
    sum_->wall_ms += start_ms;
    return;
  }
  has_other_pipelines_ |= part.pipeline != sum_->pipeline || part.params != sum_->params;
  add_host(sum_->host, added);
  add_settings(sum_->settings, part.settings);
  add_device_shares(*sum_, part);
  sum_->transfers.add(part.transfers);
  sum_->wall_ms = std::max(sum_->wall_ms, start_ms + part.wall_ms);
  sum_->started = std::min(sum_->started, part.started);
  sum_->interrupted |= part.interrupted;
}

Summary Merger::summary() const {
  Summary summary = sum_.value();
  summary.timeline = TimelineFigures::of(activity_);
  tally_.sum_up(summary);
  summary.recommendations = recommendations_for(summary, tally_);
  return summary;
}

std::vector<std::string> Merger::doubts() const {
  std::vector<std::string> doubts;
  if (has_other_pipelines_)
    doubts.emplace_back("the reports differ in their pipeline or its params");
  const auto twice = std::adjacent_find(
      jobs_.begin(), jobs_.end(),
      [](const auto& a, const auto& b) { return a.first == b.first && !a.first.empty(); });
  if (twice != jobs_.end()) {
    doubts.push_back(twice->first + " is in more than one report, and counts each time");
  }
  const std::set shards(sum_->settings.shards.begin(), sum_->settings.shards.end());
  if (shards.empty()) return doubts;
  std::set<std::uint64_t> counts;
  for (const std::string& shard : shards) {
    counts.insert(std::strtoull(shard.c_str() + (shard.find('/') + 1), nullptr, 10));
  }
  if (const std::uint64_t planned = *counts.begin(); counts.size() > 1) {
    doubts.emplace_back("the reports differ in their number of shards, so jobs may be missing");
  } else if (shards.size() < planned) {
    doubts.push_back(
        fmt::format("the batch has {} shards, and these reports cover {}", planned, shards.size()));
  }
  return doubts;
}

void Merger::write(std::ostream& out, const Summary& summary) const {
  ReportWriter writer(out);
  std::size_t number = 0;
  for (const auto& [input, line] : jobs_) writer.add_job(number++, line);
  writer.finish(summary);
}

}  // namespace onepath::core
