// When each copy and kernel of a batch ran on its device, and what the device caches did.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

namespace onepath::core {

inline double steady_ms() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(time).count();
}

// What a device can do at the same time.
enum class Activity : std::uint8_t { upload, compute, download };

struct Span {
  double ms() const { return end_ms - start_ms; }

  Activity activity;
  int device;
  std::size_t job;    // the first, if several shared it
  std::size_t bytes;  // of a copy
  double start_ms;    // from the device's events, on the scale of steady_ms
  double end_ms;
};

struct TransferTotals {
  TransferTotals& operator+=(const TransferTotals& other);

  std::size_t batches = 0;
  std::size_t bytes = 0;
  double ms = 0;
};

// Of the inputs that jobs share. Each pass that needs some is one hit, or else one miss.
struct CacheTotals {
  std::size_t hits = 0;
  std::size_t misses = 0;
  std::size_t reloads = 0;  // the misses that uploaded something a second time
  std::size_t reloaded_bytes = 0;
};

// Shares of the time from the first span to the last, averaged over the devices that have any.
struct Occupancy {
  double kernels = 0;
  double copies_alone = 0;
};

// Thread-safe while it is added to; to be read once the batch has ended.
class Timeline {
 public:
  void add(const Span& span);
  void add(const CacheTotals& counts);

  const std::vector<Span>& spans() const { return spans_; }
  const CacheTotals& cache() const { return cache_; }
  TransferTotals totals(Activity activity) const;
  Occupancy occupancy() const;

 private:
  std::mutex mutex_;
  std::vector<Span> spans_;
  CacheTotals cache_;
};

}  // namespace onepath::core
