// Counts copies between the host and devices, and finds the data that is uploaded again and again.
//
// onepath tracks its own copies with it. A program can record those that it makes itself: this
// needs no GPU, and only the library onepath::tracker.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onepath {

enum class Direction : std::uint8_t { upload, download };

// A hit is a use of data that was on the device already: nothing is copied.
enum class CacheUse : std::uint8_t { none, miss, hit };

struct Copy {
  Direction direction = Direction::upload;
  std::string_view key{};  // equal for equal data; empty if it is not known to be any other's
  std::uint64_t bytes = 0;
  double ms = 0;
  bool is_pinned = false;
  std::uint16_t device = 0;
  std::uint16_t stream = 0;
  CacheUse cache = CacheUse::none;
};

// A Copy as the log keeps it.
struct TrackedCopy {
  std::uint64_t key_hash;  // TransferTracker::hash_of(key)
  std::uint64_t bytes;
  std::uint64_t batch;  // equal for copies that were recorded together
  float ms;
  std::uint16_t device;
  std::uint16_t stream;
  Direction direction;
  CacheUse cache;
  bool is_pinned;
  bool is_redundant;
};

struct TransferTotals {
  TransferTotals& operator+=(const TransferTotals& other);
  double gbps() const;  // 10^9 bytes a second; 0 if no time is known

  std::uint64_t batches = 0;
  std::uint64_t bytes = 0;
  double ms = 0;
};

struct HotData {
  std::uint64_t uses() const { return uploads + cache_hits; }

  std::string key;
  std::uint64_t bytes = 0;  // of its latest use
  std::uint64_t uploads = 0;
  std::uint64_t cache_hits = 0;
  std::uint64_t redundant_bytes = 0;
};

struct TransferStatistics {
  double potential_savings_pct() const;  // the redundant share of the uploaded bytes
  double cache_efficiency() const;       // the redundant share of the uploads, in percent

  TransferTotals uploads;
  TransferTotals downloads;
  // A batch counts in these if any of its copies does; the bytes and times are only those copies'.
  TransferTotals redundant_uploads;  // of data that the same device had been sent before
  TransferTotals unpinned;           // in either direction
  std::uint64_t cache_hits = 0;      // batches that the cache spared whole
  std::uint64_t cache_misses = 0;
  std::uint64_t read_backs = 0;
  std::vector<HotData> hot_data;  // those with the most bytes over all uses first
};

// Thread-safe. Its memory is bounded: the totals are always exact, but data that has not been used
// for `remembered_keys` other keys may be taken for new.
class TransferTracker {
 public:
  static constexpr std::size_t logged_copies = 65536;
  static constexpr std::size_t remembered_keys = 32768;
  static constexpr std::size_t listed_hot_data = 100;

  // Data is hot from that many uses.
  explicit TransferTracker(std::uint64_t hot_threshold = 3);
  TransferTracker(const TransferTracker&) = delete;
  TransferTracker& operator=(const TransferTracker&) = delete;
  ~TransferTracker();

  // These throw std::invalid_argument, and record nothing, for a time that is negative or not
  // finite. Copies that were submitted together are one upload, or one download, of their summed
  // time.
  void record(const Copy& copy);
  void record_batch(std::span<const Copy> copies);
  // A few bytes that a kernel waited for, which would only blur the downloads' figures.
  void record_read_back();

  // While it is off, nothing is recorded, and what was recorded stays.
  void set_enabled(bool is_enabled);
  bool is_enabled() const;
  void reset();  // forgets all that was recorded

  TransferStatistics statistics() const;
  std::vector<TrackedCopy> log() const;  // the latest `logged_copies`, the oldest first
  static std::uint64_t hash_of(std::string_view key);

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

}  // namespace onepath
