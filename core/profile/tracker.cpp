#include <atomic>
#include <cmath>
#include <deque>
#include <mutex>
#include <onepath/tracker.hpp>
#include <stdexcept>

#include "profile/key_table.hpp"

namespace onepath {
namespace {

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

void add_to_batch(TransferTotals& batch, const Copy& copy) {
  batch = {1, batch.bytes + copy.bytes, batch.ms + copy.ms};
}

struct Recorded {
  core::KeyTable keys;
  TransferStatistics totals{};
  std::deque<TrackedCopy> log{};
  std::uint64_t batches = 0;
};

}  // namespace

TransferTotals& TransferTotals::operator+=(const TransferTotals& other) {
  batches += other.batches;
  bytes += other.bytes;
  ms += other.ms;
  return *this;
}

double TransferTotals::gbps() const { return ms > 0 ? static_cast<double>(bytes) / ms / 1e6 : 0; }

double TransferStatistics::potential_savings_pct() const {
  return percent(redundant_uploads.bytes, uploads.bytes);
}

double TransferStatistics::cache_efficiency() const {
  return percent(redundant_uploads.batches, uploads.batches);
}

struct TransferTracker::State {
  const std::uint64_t hot_threshold;
  std::atomic<bool> is_enabled{true};
  std::mutex mutex{};
  Recorded recorded{core::KeyTable(hot_threshold)};
};

TransferTracker::TransferTracker(std::uint64_t hot_threshold) : state_(new State{hot_threshold}) {}
TransferTracker::~TransferTracker() = default;

std::uint64_t TransferTracker::hash_of(std::string_view key) {
  return std::hash<std::string_view>()(key);
}

void TransferTracker::record(const Copy& copy) { record_batch({&copy, 1}); }

void TransferTracker::record_batch(std::span<const Copy> copies) {
  if (!is_enabled()) return;
  for (const Copy& copy : copies) {
    if (std::isfinite(copy.ms) && copy.ms >= 0) continue;
    throw std::invalid_argument("a copy's time must be finite, and not negative");
  }
  const std::lock_guard lock(state_->mutex);
  auto& [keys, totals, log, batches] = state_->recorded;
  TransferStatistics batch;
  for (const Copy& copy : copies) {
    const std::uint64_t hash = hash_of(copy.key);
    const bool is_upload = copy.direction == Direction::upload;
    const bool is_redundant = is_upload && !copy.key.empty() && keys.note_use(hash, copy);
    if (log.size() == logged_copies) log.pop_front();
    log.push_back({hash, copy.bytes, batches, static_cast<float>(copy.ms), copy.device, copy.stream,
                   copy.direction, copy.cache, copy.is_pinned, is_redundant});
    if (copy.cache == CacheUse::miss) batch.cache_misses = 1;
    if (copy.cache == CacheUse::hit) {
      batch.cache_hits = 1;
      continue;
    }
    add_to_batch(is_upload ? batch.uploads : batch.downloads, copy);
    if (is_redundant) add_to_batch(batch.redundant_uploads, copy);
    if (!copy.is_pinned) add_to_batch(batch.unpinned, copy);
  }
  ++batches;
  totals.uploads += batch.uploads;
  totals.downloads += batch.downloads;
  totals.redundant_uploads += batch.redundant_uploads;
  totals.unpinned += batch.unpinned;
  totals.cache_misses += batch.cache_misses;
  if (batch.cache_misses == 0) totals.cache_hits += batch.cache_hits;
}

void TransferTracker::record_read_back() {
  if (!is_enabled()) return;
  const std::lock_guard lock(state_->mutex);
  ++state_->recorded.totals.read_backs;
}

void TransferTracker::set_enabled(bool is_enabled) { state_->is_enabled = is_enabled; }
bool TransferTracker::is_enabled() const { return state_->is_enabled; }

void TransferTracker::reset() {
  const std::lock_guard lock(state_->mutex);
  state_->recorded = {core::KeyTable(state_->hot_threshold)};
}

TransferStatistics TransferTracker::statistics() const {
  const std::lock_guard lock(state_->mutex);
  TransferStatistics statistics = state_->recorded.totals;
  statistics.hot_data = state_->recorded.keys.hot_data();
  return statistics;
}

std::vector<TrackedCopy> TransferTracker::log() const {
  const std::lock_guard lock(state_->mutex);
  return {state_->recorded.log.begin(), state_->recorded.log.end()};
}

}  // namespace onepath
