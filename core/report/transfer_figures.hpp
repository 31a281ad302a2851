// A run's copies, as a report holds them.
#pragma once

#include <onepath/tracker.hpp>

#include "report/fields.hpp"

namespace onepath::core {

struct HotFigures {
  static void fields(auto& self, auto& visit) {
    visit("key", self.key, "Its file and buffer.");
    visit("mb", self.mb, "Its size.");
    visit("uses", self.uses, "Its uploads and cache hits.");
    visit("uploads", self.uploads, "How often it was copied to a device.");
    visit("redundant_mb", self.redundant_mb, "What was sent to a device that had had it before.");
  }

  std::string key;
  double mb = 0;
  std::uint64_t uses = 0;
  std::uint64_t uploads = 0;
  double redundant_mb = 0;
};

struct TransferFigures {
  static TransferFigures of(const TransferStatistics& statistics);
  void add(const TransferFigures& other);  // those of another process

  static void fields(auto& self, auto& visit) {
    visit("total_uploads", self.total_uploads, "Batches of copies to a device.");
    visit("total_downloads", self.total_downloads, "Batches of copies from a device.");
    visit("total_upload_mb", self.total_upload_mb, "The size of the uploads.");
    visit("total_download_mb", self.total_download_mb, "The size of the downloads.");
    visit("total_transfer_mb", self.total_transfer_mb, "The size of both.");
    visit("avg_upload_bandwidth_gbps", self.upload_gbps, "The uploads' size over their time.");
    visit("avg_download_bandwidth_gbps", self.download_gbps,
          "The downloads' size over their time.");
    visit("redundant_uploads", self.redundant_uploads,
          "Uploads with data that the same device had been sent before.");
    visit("redundant_uploads_mb", self.redundant_mb, "The size of that data.");
    visit("potential_savings_pct", self.potential_savings_pct, "Its share of the uploaded bytes.");
    visit("cache_hits", self.cache_hits,
          "Uploads of shared inputs that the device's cache spared.");
    visit("cache_misses", self.cache_misses,
          "Uploads of shared inputs that were not on the device.");
    visit("cache_efficiency", self.cache_efficiency,
          "The percentage of the uploads that were redundant, and that a cache would have saved.");
    visit("hot_data", self.hot_data,
          "The data that was used at least hot_threshold times: the hundred with the most bytes "
          "over all their uses.");
    visit.rest_is_optional();
    visit("total_upload_ms", self.upload_ms, "The uploads' time.");
    visit("total_download_ms", self.download_ms, "The downloads' time.");
    visit("redundant_uploads_ms", self.redundant_ms, "The time of the redundant data.");
    visit("unpinned_mb", self.unpinned_mb, "What was copied from or to memory that is not pinned.");
    visit("unpinned_ms", self.unpinned_ms, "Its time.");
    visit("total_read_backs", self.total_read_backs,
          "Copies of at most 4 KiB, which the other figures leave out.");
    visit("link_gbps", self.link_gbps, "The limit of the slowest link, each way, if it is known.");
  }

  std::uint64_t total_uploads = 0;
  std::uint64_t total_downloads = 0;
  double total_upload_mb = 0;
  double total_download_mb = 0;
  double total_transfer_mb = 0;
  double upload_gbps = 0;
  double download_gbps = 0;
  std::uint64_t redundant_uploads = 0;
  double redundant_mb = 0;
  double potential_savings_pct = 0;
  std::uint64_t cache_hits = 0;
  std::uint64_t cache_misses = 0;
  double cache_efficiency = 0;
  std::vector<HotFigures> hot_data;
  double upload_ms = 0;
  double download_ms = 0;
  double redundant_ms = 0;
  double unpinned_mb = 0;
  double unpinned_ms = 0;
  std::uint64_t total_read_backs = 0;
  std::optional<double> link_gbps;
};

}  // namespace onepath::core
