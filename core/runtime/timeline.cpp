#include "runtime/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace onepath::core {
namespace {

// The length of a union of spans, which come in the order of their starts.
struct Cover {
  void add(const Span& span) {
    ms += std::max(0.0, span.end_ms - std::max(span.start_ms, end_ms));
    end_ms = std::max(end_ms, span.end_ms);
  }

  double ms = 0;
  double end_ms = -HUGE_VAL;
};

}  // namespace

TransferTotals& TransferTotals::operator+=(const TransferTotals& other) {
  batches += other.batches;
  bytes += other.bytes;
  ms += other.ms;
  return *this;
}

void Timeline::add(const Span& span) {
  const std::lock_guard lock(mutex_);
  spans_.push_back(span);
}

void Timeline::add(const CacheTotals& counts) {
  const std::lock_guard lock(mutex_);
  cache_.hits += counts.hits;
  cache_.misses += counts.misses;
  cache_.reloads += counts.reloads;
  cache_.reloaded_bytes += counts.reloaded_bytes;
}

TransferTotals Timeline::totals(Activity activity) const {
  TransferTotals sum;
  for (const Span& span : spans_) {
    if (span.activity == activity) sum += {1, span.bytes, span.ms()};
  }
  return sum;
}

Occupancy Timeline::occupancy() const {
  std::vector<Span> sorted = spans_;
  std::sort(sorted.begin(), sorted.end(),
            [](const Span& a, const Span& b) { return a.start_ms < b.start_ms; });
  Cover all;
  std::map<int, Cover> anything;
  std::map<int, Cover> kernels;
  for (const Span& span : sorted) {
    all.add(span);
    anything[span.device].add(span);
    if (span.activity == Activity::compute) kernels[span.device].add(span);
  }
  Occupancy shares;
  if (all.ms == 0) return shares;
  const double whole = (all.end_ms - sorted[0].start_ms) * static_cast<double>(anything.size());
  for (const auto& [device, cover] : anything) {
    shares.kernels += kernels[device].ms / whole;
    shares.copies_alone += (cover.ms - kernels[device].ms) / whole;
  }
  return shares;
}

}  // namespace onepath::core
