#include "report/transfer_figures.hpp"

#include <algorithm>

#include "report/units.hpp"

namespace onepath::core {
namespace {

void derive_ratios(TransferFigures& figures) {
  figures.total_transfer_mb = figures.total_upload_mb + figures.total_download_mb;
  figures.upload_gbps = gbps_of(figures.total_upload_mb, figures.upload_ms);
  figures.download_gbps = gbps_of(figures.total_download_mb, figures.download_ms);
  figures.potential_savings_pct = percent(figures.redundant_mb, figures.total_upload_mb);
  figures.cache_efficiency = percent(static_cast<double>(figures.redundant_uploads),
                                     static_cast<double>(figures.total_uploads));
}

void add_hot_data(std::vector<HotFigures>& all, const std::vector<HotFigures>& more) {
  for (const HotFigures& data : more) {
    const auto same = std::find_if(all.begin(), all.end(),
                                   [&](const HotFigures& one) { return one.key == data.key; });
    HotFigures& sum = same != all.end() ? *same : all.emplace_back(HotFigures{data.key, data.mb});
    sum.uses += data.uses;
    sum.uploads += data.uploads;
    sum.redundant_mb += data.redundant_mb;
  }
  std::stable_sort(all.begin(), all.end(), [](const HotFigures& a, const HotFigures& b) {
    return a.mb * static_cast<double>(a.uses) > b.mb * static_cast<double>(b.uses);
  });
  all.resize(std::min(all.size(), TransferTracker::listed_hot_data));
}

}  // namespace

TransferFigures TransferFigures::of(const TransferStatistics& statistics) {
  TransferFigures figures{.total_uploads = statistics.uploads.batches,
                          .total_downloads = statistics.downloads.batches,
                          .total_upload_mb = in_megabytes(statistics.uploads.bytes),
                          .total_download_mb = in_megabytes(statistics.downloads.bytes),
                          .redundant_uploads = statistics.redundant_uploads.batches,
                          .redundant_mb = in_megabytes(statistics.redundant_uploads.bytes),
                          .cache_hits = statistics.cache_hits,
                          .cache_misses = statistics.cache_misses,
                          .upload_ms = statistics.uploads.ms,
                          .download_ms = statistics.downloads.ms,
                          .redundant_ms = statistics.redundant_uploads.ms,
                          .unpinned_mb = in_megabytes(statistics.unpinned.bytes),
                          .unpinned_ms = statistics.unpinned.ms,
                          .total_read_backs = statistics.read_backs};
  for (const HotData& data : statistics.hot_data) {
    figures.hot_data.push_back({data.key, in_megabytes(data.bytes), data.uses(), data.uploads,
                                in_megabytes(data.redundant_bytes)});
  }
  derive_ratios(figures);
  return figures;
}

void TransferFigures::add(const TransferFigures& other) {
  total_uploads += other.total_uploads;
  total_downloads += other.total_downloads;
  total_upload_mb += other.total_upload_mb;
  total_download_mb += other.total_download_mb;
  redundant_uploads += other.redundant_uploads;
  redundant_mb += other.redundant_mb;
  cache_hits += other.cache_hits;
  cache_misses += other.cache_misses;
  upload_ms += other.upload_ms;
  download_ms += other.download_ms;
  redundant_ms += other.redundant_ms;
  unpinned_mb += other.unpinned_mb;
  unpinned_ms += other.unpinned_ms;
  total_read_backs += other.total_read_backs;
  if (other.link_gbps) link_gbps = std::min(*other.link_gbps, link_gbps.value_or(*other.link_gbps));
  add_hot_data(hot_data, other.hot_data);
  derive_ratios(*this);
}

}  // namespace onepath::core
